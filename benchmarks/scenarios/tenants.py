"""Throughput with 1,000 tenants sending."""

from collections.abc import Iterator

from benchmarks.compare import compare_with_normal, webhook_traffic
from benchmarks.context import Context
from benchmarks.report import Row
from benchmarks.systems import Tidings

BATCH_SIZE = 10
NOTE = f"Requests of {BATCH_SIZE} events on both sides; normal is an install with one tenant."


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    count = bench.scaled(1_000)
    with Tidings(bench.postgres) as alone, webhook_traffic(alone, BATCH_SIZE) as one:
        for own_hosts, hosts in (False, "one host"), (True, "a host each"):
            with (
                Tidings(bench.postgres) as crowded,
                webhook_traffic(crowded, BATCH_SIZE, tenants=count, own_hosts=own_hosts) as many,
            ):
                name = f"{count:,} tenants sending to {hosts}"
                yield compare_with_normal(bench, name, many.rate, one.rate, NOTE)
