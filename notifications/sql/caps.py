"""The day's counts of capped channels. They are locked after lanes and allowances, by key."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from notifications.models import DailyCount
from notifications.models.lanes import LONG_AGO
from notifications.sql import dialect
from notifications.sql.dialect import LOCK, among, columns, fetch
from notifications.states import Priority

# Leaves out lane `l` of tenant `t` if its count is full, and it has nothing due that may use the
# reserve. A tenant with no cap has no count.
UNHELD = f"""AND NOT EXISTS (SELECT 1 FROM notifications_dailycount n
    WHERE n.tenant_id = l.tenant_id AND n.channel = l.channel AND n.version = t.version
    AND n.used >= n.ordinary_cap AND n.until > %(now)s
    AND (n.used >= n.cap OR (SELECT due_at FROM notifications_delivery
        WHERE status = 'pending' AND priority = {Priority.URGENT.value} AND lane_id = l.key
        AND due_at <= %(now)s ORDER BY due_at LIMIT 1) IS NULL))"""
# The channels on which this process has met a cap.
_met: set[str] = set()


def unheld(channel: str) -> str:
    """UNHELD costs planning time, and only spares empty turns: `Count.take` keeps the cap."""
    return UNHELD if channel in _met else ""


class NewCount(Struct):
    tenant_id: int
    channel: str
    used: int = 0
    until: datetime = LONG_AGO
    version: int = 0
    cap: int = 0
    ordinary_cap: int = 0


class Count(Struct):
    id: int
    tenant_id: int
    used: int
    until: datetime
    version: int
    cap: int
    ordinary_cap: int
    alerted_at: datetime | None

    @property
    def only_urgent(self) -> bool:
        return self.used >= self.ordinary_cap

    def take(self, priority: int) -> bool:
        """Count one send, if there is room for it."""
        fits = self.used < (self.cap if priority == Priority.URGENT else self.ordinary_cap)
        self.used += fits
        return fits


def lock(channel: str, tenant_ids: Iterable[int]) -> dict[int, Count]:
    _met.add(channel)
    ids = sorted(tenant_ids)
    dialect.insert(DailyCount, [NewCount(each, channel) for each in ids], "ON CONFLICT DO NOTHING")
    sql = f"""SELECT {columns(Count)} FROM notifications_dailycount
        WHERE channel = %(channel)s AND {among("tenant_id", "ids")} ORDER BY tenant_id {LOCK}"""
    return {count.tenant_id: count for count in fetch(Count, sql, channel=channel, ids=ids)}


def save_counts(counts: Iterable[Count]) -> None:
    dialect.update(DailyCount, list(counts))
