"""Throughput with 1,000 tenants sending."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_normal, webhooks
from benchmarks.report import Row
from benchmarks.systems import Tidings

BATCH = 10


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    count = bench.size(1_000)
    with (
        Tidings(bench.postgres) as alone,
        Tidings(bench.postgres) as crowded,
        webhooks(alone, BATCH) as one,
        webhooks(crowded, BATCH, tenants=count) as many,
    ):
        note = f"Requests of {BATCH} events on both sides; normal is an install with one tenant."
        yield against_normal(bench, f"{count:,} tenants sending", many.rate, one.rate, note)
