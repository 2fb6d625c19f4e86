"""Maintains hourly counts of ended deliveries.

Code that ends, changes or reopens a delivery calls this module in the same transaction. Those
calls only append rows, so workers never wait for each other. A periodic task merges the rows.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from notifications.models import Delivery, Rollup
from notifications.models.lanes import LaneKey
from notifications.sql import dialect
from notifications.states import Status
from notifications.stats import totals

SENT_STATUSES = (Status.SENT.value, Status.DELIVERED.value)
FAILED_STATUSES = (Status.FAILED.value, Status.BOUNCED.value)
OVER_A_DAY_MS = 2**31 - 1
# The upper bounds of the histogram buckets for the time to send.
BUCKETS_MS = (
    100, 250, 500, 1000, 2000, 5000, 15_000, 60_000, 300_000, 3_600_000, 86_400_000, OVER_A_DAY_MS,
)  # fmt: skip
HOUR_MS = 3_600_000
BATCH_SIZE = 5000
_COUNTED_FIELDS = ("id", "lane_id", "status", "reason", "due_at", "ended_at")
# Counts by lane, hour of creation (from the id), status, reason and time-to-send bucket.
Counts = Counter[tuple[str, int, str, str, int]]


class RollupRow(Struct):
    hour: datetime
    tenant_id: int
    channel: str
    status: str
    reason: str
    within_ms: int
    count: int
    folded: bool
    amends: bool = False


def count_ended(rows: Iterable[Any]) -> Counts:
    """Counts the deliveries, or rows with the same fields, that have ended."""
    return Counter(
        (row.lane_id, (row.id.int >> 80) // HOUR_MS, row.status, row.reason, _bucket(row))
        for row in rows
        if row.ended_at
    )


def _bucket(row: Any) -> int:
    if row.status not in SENT_STATUSES:
        return 0
    elapsed_ms = (row.ended_at - row.due_at).total_seconds() * 1000
    return BUCKETS_MS[bisect_left(BUCKETS_MS, min(elapsed_ms, OVER_A_DAY_MS))]


def add(rows: Iterable[Any], previous: Counts | None = None) -> None:
    """Adds the rows to the counts. If they were counted before, `previous` is what to subtract."""
    changes = count_ended(rows)
    changes.subtract(previous)
    counts, amends = [], previous is not None
    for (lane, hour, status, reason, bucket), count in changes.items():
        if count:
            tenant_id, channel, *_ = LaneKey.parse(lane)
            start = datetime.fromtimestamp(hour * 3600, UTC)
            key = (start, tenant_id, channel, str(status), reason, bucket)
            counts.append(RollupRow(*key, count, folded=False, amends=amends))
    dialect.insert(Rollup, counts)


def subtract_stored(locked: QuerySet[Delivery]) -> None:
    """Subtracts deliveries from the counts. Call it before reopening them."""
    add((), count_ended(locked.values_list(*_COUNTED_FIELDS, named=True)))


def fold() -> None:
    """Merges the appended rows that differ only in their count."""
    while _fold_batch() == BATCH_SIZE:
        pass


def _fold_batch() -> int:
    if not Rollup.objects.filter(folded=False).exists():
        return 0
    take = f"""DELETE FROM notifications_rollup WHERE id IN (SELECT id FROM notifications_rollup
        WHERE NOT folded ORDER BY id LIMIT {BATCH_SIZE} {dialect.SKIP_LOCKED})
        RETURNING {dialect.columns(RollupRow)}"""
    conflict = """ON CONFLICT (hour, tenant_id, channel, status, reason, within_ms) WHERE folded
        DO UPDATE SET count = old.count + excluded.count"""
    with dialect.queue_transaction():
        taken = dialect.fetch(RollupRow, take)
        sums: Counter[tuple[datetime, int, str, str, str, int]] = Counter()
        for c in taken:
            sums[c.hour, c.tenant_id, c.channel, c.status, c.reason, c.within_ms] += c.count
        # In order, so that two folds cannot deadlock.
        rows = [RollupRow(*key, count, True) for key, count in sorted(sums.items()) if count]
        dialect.insert(Rollup, rows, conflict)
        totals.add(taken)
    return len(taken)
