"""The other interfaces, each on a small and a large input."""

from collections.abc import Iterator

from benchmarks.context import Context
from benchmarks.report import Row
from benchmarks.scenarios.interfaces import intake, management, receipts, smtp, start_up, uploads
from benchmarks.scenarios.providers import load_vendor_fakes
from benchmarks.systems import Tidings
from tests.harness.producer import Producer
from tests.harness.servers import RabbitMQ


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with (
        RabbitMQ() as rabbit,
        Producer(rabbit) as producer,
        Tidings(bench.postgres, producer.env) as tidings,
    ):
        # The tests' fakes and steps, which the parts import on first use, need Django set up.
        load_vendor_fakes(tidings)
        yield from intake.rows(bench, tidings, producer)
        for part in (smtp, receipts, uploads, management):
            yield from part.rows(bench, tidings)
    yield from start_up.rows(bench)
    with Tidings(None) as embedded:
        yield from intake.embedded_rows(bench, embedded)
