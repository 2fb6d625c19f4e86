"""Throughput with 1,000 tenants sending."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_normal, webhooks
from benchmarks.report import Row
from benchmarks.systems import Tidings

BATCH = 10
NOTE = f"Requests of {BATCH} events on both sides; normal is an install with one tenant."


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    count = bench.size(1_000)
    with Tidings(bench.postgres) as alone, webhooks(alone, BATCH) as one:
        for apart, hosts in (False, "one host"), (True, "a host each"):
            with (
                Tidings(bench.postgres) as crowded,
                webhooks(crowded, BATCH, tenants=count, apart=apart) as many,
            ):
                name = f"{count:,} tenants sending to {hosts}"
                yield against_normal(bench, name, many.rate, one.rate, NOTE)
