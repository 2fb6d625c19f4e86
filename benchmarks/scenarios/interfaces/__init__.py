"""The other ways in and out, each on a small and a large input."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.report import Row
from benchmarks.scenarios.interfaces import console, entrances, receipts, starting, uploads
from benchmarks.scenarios.providers import fakes
from benchmarks.systems import Tidings
from tests.harness.producer import Producer
from tests.harness.servers import RabbitMQ


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with (
        RabbitMQ() as rabbit,
        Producer(rabbit) as producer,
        Tidings(bench.postgres, producer.env) as tidings,
    ):
        # The tests' fakes and steps, which the parts import on first use, need Django set up.
        fakes(tidings)
        yield from entrances.rows(bench, tidings, producer)
        for part in (receipts, uploads, console):
            yield from part.rows(bench, tidings)
    yield from starting.rows(bench)
    with Tidings(None) as embedded:
        yield from entrances.embedded_rows(bench, embedded)
