"""Today's counts of capped channels. Lock them after lanes and rate limit windows, by key."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from notifications.models import DailyCount
from notifications.models.lanes import LONG_AGO
from notifications.sql import dialect
from notifications.sql.dialect import FOR_UPDATE, columns, fetch, in_list
from notifications.states import Priority

# Leaves out lane `l` of tenant `t` if its cap is reached, unless an urgent delivery is due that
# may use the reserve. A tenant with no cap has no count.
UNDER_CAP = f"""AND NOT EXISTS (SELECT 1 FROM notifications_dailycount n
    WHERE n.tenant_id = l.tenant_id AND n.channel = l.channel AND n.version = t.version
    AND n.used >= n.ordinary_cap AND n.until > %(now)s
    AND (n.used >= n.cap OR (SELECT due_at FROM notifications_delivery
        WHERE status = 'pending' AND priority = {Priority.URGENT.value} AND lane_id = l.key
        AND due_at <= %(now)s ORDER BY due_at LIMIT 1) IS NULL))"""
# The channels on which this process has seen a cap.
_capped_channels: set[str] = set()


def under_cap(channel: str) -> str:
    """UNDER_CAP is slow to plan, so use it only where caps exist. `Count.take` enforces the cap."""
    return UNDER_CAP if channel in _capped_channels else ""


class NewDailyCount(Struct):
    tenant_id: int
    channel: str
    used: int = 0
    until: datetime = LONG_AGO
    version: int = 0
    cap: int = 0
    ordinary_cap: int = 0


class DailyCountRow(Struct):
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


def lock(channel: str, tenant_ids: Iterable[int]) -> dict[int, DailyCountRow]:
    _capped_channels.add(channel)
    ids = sorted(tenant_ids)
    new = [NewDailyCount(tenant_id, channel) for tenant_id in ids]
    dialect.insert(DailyCount, new, "ON CONFLICT DO NOTHING")
    sql = f"""SELECT {columns(DailyCountRow)} FROM notifications_dailycount
        WHERE channel = %(channel)s AND {in_list("tenant_id", "ids")}
        ORDER BY tenant_id {FOR_UPDATE}"""
    return {count.tenant_id: count for count in fetch(DailyCountRow, sql, channel=channel, ids=ids)}


def save_counts(counts: Iterable[DailyCountRow]) -> None:
    dialect.update(DailyCount, list(counts))
