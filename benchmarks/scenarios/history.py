"""Throughput with 1,000,000 old deliveries and 100,000 scheduled ones."""

from collections.abc import Iterator

from benchmarks.compare import compare_with_normal, webhook_traffic
from benchmarks.context import Context
from benchmarks.report import Row
from benchmarks.seed_data import add_history
from benchmarks.systems import Tidings

COUNT_SEEDED_SQL = """
    SELECT count(*) FILTER (WHERE status = 'sent'), count(*) FILTER (WHERE status = 'pending')
    FROM notifications_delivery WHERE created_at < now() - interval '1 hour'
"""
NOTE = "The rows are the sending tenant's own, in the same lane; normal is an empty install."


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    old, scheduled = bench.scaled(1_000_000), bench.scaled(100_000)
    with (
        Tidings(bench.postgres) as new,
        Tidings(bench.postgres) as aged,
        webhook_traffic(new) as normal,
        webhook_traffic(aged) as with_history,
    ):
        add_history(aged, old, scheduled)
        name = f"{old:,} old and {scheduled:,} scheduled"
        row = compare_with_normal(
            bench, name, with_history.warm_up().rate, normal.warm_up().rate, NOTE
        )
        if (found := aged.sql(COUNT_SEEDED_SQL)) != [(old, scheduled)]:
            raise RuntimeError(f"The filled rows did not stay as they were: {found}.")
    yield row
