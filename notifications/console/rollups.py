"""Keeps hourly counts of ended deliveries in step with their rows.

Whatever ends a delivery, changes an ended one or reopens it tells this module in the same
transaction. That only appends, so senders never wait for each other here.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django.db.models import QuerySet
from msgspec import Struct

from notifications.metrics import totals
from notifications.models import Delivery, Rollup
from notifications.sql import dialect
from notifications.states import Status

SENT = (Status.SENT.value, Status.DELIVERED.value)
FAILED = (Status.FAILED.value, Status.BOUNCED.value)
# The last stands for anything longer than a day.
LONGER = 2**31 - 1
BOUNDS_MS = (
    100,
    250,
    500,
    1000,
    2000,
    5000,
    15_000,
    60_000,
    300_000,
    3_600_000,
    86_400_000,
    LONGER,
)
HOUR_MS = 3_600_000
BATCH = 5000
# A delivery's lane, the hour in its id, its status, its reason and its time to send.
Tally = Counter[tuple[str, int, str, str, int]]


class Count(Struct):
    hour: datetime
    tenant_id: int
    channel: str
    status: str
    reason: str
    within_ms: int
    count: int
    folded: bool
    amends: bool = False


def tally(rows: Iterable[Any]) -> Tally:
    """Of deliveries, or rows like them. Those that have not ended do not count."""
    return Counter(
        (row.lane_id, (row.id.int >> 80) // HOUR_MS, row.status, row.reason, _within(row))
        for row in rows
        if row.ended_at
    )


def _within(row: Any) -> int:
    if row.status not in SENT:
        return 0
    taken = (row.ended_at - row.due_at).total_seconds() * 1000
    return BOUNDS_MS[bisect_left(BOUNDS_MS, min(taken, LONGER))]


def add(rows: Iterable[Any], instead_of: Tally | None = None) -> None:
    """Count the rows as they now are. `instead_of` is their tally before they changed."""
    changes = tally(rows)
    changes.subtract(instead_of)
    counts, amends = [], instead_of is not None
    for (lane, hour, status, reason, within), count in changes.items():
        if count:
            tenant_id, channel, _ = lane.split(":")
            at = datetime.fromtimestamp(hour * 3600, UTC)
            counts.append(
                Count(
                    at, int(tenant_id), channel, str(status), reason, within, count, False, amends
                )
            )
    dialect.insert(Rollup, counts)


def add_stored(locked: QuerySet[Delivery]) -> None:
    """After ending deliveries that were open."""
    add(_read(locked))


def take_back(locked: QuerySet[Delivery]) -> None:
    """Before reopening deliveries."""
    add((), tally(_read(locked)))


def _read(rows: QuerySet[Delivery]) -> Iterable[Any]:
    return rows.values_list("id", "lane_id", "status", "reason", "due_at", "ended_at", named=True)


def fold() -> None:
    """Merge what was appended into one row for each kind and hour."""
    while _fold_batch() == BATCH:
        pass


def _fold_batch() -> int:
    if not Rollup.objects.filter(folded=False).exists():
        return 0
    with dialect.working():
        taken = dialect.fetch(
            Count,
            f"""DELETE FROM notifications_rollup WHERE id IN (SELECT id FROM notifications_rollup
            WHERE NOT folded ORDER BY id LIMIT {BATCH} {dialect.LOCK_FREE})
            RETURNING {dialect.columns(Count)}""",
        )
        sums: Counter[tuple[datetime, int, str, str, str, int]] = Counter()
        for c in taken:
            sums[c.hour, c.tenant_id, c.channel, c.status, c.reason, c.within_ms] += c.count
        dialect.insert(
            Rollup,
            # In order, so that two folds cannot deadlock.
            [Count(*kind, count, True) for kind, count in sorted(sums.items()) if count],
            """ON CONFLICT (hour, tenant_id, channel, status, reason, within_ms) WHERE folded
            DO UPDATE SET count = old.count + excluded.count""",
        )
        totals.keep(taken)
    return len(taken)
