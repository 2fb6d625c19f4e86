"""Throughput with 1,000,000 old deliveries and 100,000 scheduled ones."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_normal, webhooks
from benchmarks.filler import fill
from benchmarks.report import Row
from benchmarks.systems import Tidings

STILL_THERE = """
    SELECT count(*) FILTER (WHERE status = 'sent'), count(*) FILTER (WHERE status = 'pending')
    FROM notifications_delivery WHERE created_at < now() - interval '1 hour'
"""
NOTE = "The rows are the sending tenant's own, in the same lane; normal is an empty install."


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    old, scheduled = bench.size(1_000_000), bench.size(100_000)
    with (
        Tidings(bench.postgres) as new,
        Tidings(bench.postgres) as aged,
        webhooks(new) as normal,
        webhooks(aged) as burdened,
    ):
        fill(aged, old, scheduled)
        name = f"{old:,} old and {scheduled:,} scheduled"
        row = against_normal(bench, name, burdened.warm_up().rate, normal.warm_up().rate, NOTE)
        if (found := aged.sql(STILL_THERE)) != [(old, scheduled)]:
            raise RuntimeError(f"The filled rows did not stay as they were: {found}.")
    yield row
