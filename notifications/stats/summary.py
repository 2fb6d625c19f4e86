"""Reads the statistics for a time span from the rollups, and measures the current backlog."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

from django.db.models import QuerySet, Sum
from django.utils import timezone

from notifications.models import Delivery, Lane, Rollup
from notifications.states import Priority, Status
from notifications.stats.rollups import FAILED_STATUSES, SENT_STATUSES

Interval = Literal["hour", "day"]
INTERVALS = {"hour": timedelta(hours=1), "day": timedelta(days=1)}
MAX_BACKLOG = 10_000


def start_of(moment: datetime, interval: Interval) -> datetime:
    hour = moment.astimezone(UTC).replace(minute=0, second=0, microsecond=0)
    return hour.replace(hour=0) if interval == "day" else hour


@dataclass(frozen=True, slots=True)
class TimeSpan:
    since: datetime
    until: datetime
    interval: Interval = "hour"

    @classmethod
    def last(cls, count: int, interval: Interval) -> "TimeSpan":
        """Returns the last `count` hours or days, including the current one."""
        until = start_of(timezone.now(), interval) + INTERVALS[interval]
        return cls(until - count * INTERVALS[interval], until, interval)

    def parts(self) -> list["TimeSpan"]:
        step = INTERVALS[self.interval]
        starts = (self.since + n * step for n in range((self.until - self.since) // step))
        return [TimeSpan(start, start + step, self.interval) for start in starts]


@dataclass(slots=True)
class Totals:
    statuses: Counter[str] = field(default_factory=Counter)
    # A histogram of the time to send: counts by bucket bound, in milliseconds.
    latencies: Counter[int] = field(default_factory=Counter)

    @property
    def ended(self) -> int:
        return self.statuses.total()

    @property
    def sent(self) -> int:
        return sum(self.statuses[status] for status in SENT_STATUSES)

    @property
    def failed(self) -> int:
        return sum(self.statuses[status] for status in FAILED_STATUSES)

    @property
    def failure_rate(self) -> float | None:
        """Skipped and cancelled deliveries are left out, because they were not meant to arrive."""
        return self.failed / attempted if (attempted := self.sent + self.failed) else None

    def within_ms(self, share: float) -> int | None:
        """Returns a percentile of the time to send: the lowest bound that covers this share."""
        cumulative = 0
        for bound, count in sorted(self.latencies.items()):
            cumulative += count
            if count and cumulative >= share * self.latencies.total():
                return bound
        return None


@dataclass(frozen=True, slots=True)
class Stats:
    total: Totals
    channels: dict[str, Totals]
    # By the start of an interval, and channel.
    series: dict[tuple[datetime, str], Totals]
    # By status, reason and channel.
    reasons: Counter[tuple[str, str, str]]


def read(rollups: QuerySet[Rollup], span: TimeSpan) -> Stats:
    rows = rollups.filter(hour__gte=span.since, hour__lt=span.until)
    stats = Stats(Totals(), defaultdict(Totals), defaultdict(Totals), Counter())
    for hour, channel, status, count in _sums(rows, "hour", "channel", "status"):
        point = stats.series[start_of(hour, span.interval), channel]
        for totals in (stats.total, stats.channels[channel], point):
            totals.statuses[status] += count
    breakdown = _sums(rows, "channel", "status", "reason", "within_ms")
    for channel, status, reason, within, count in breakdown:
        if status in SENT_STATUSES:
            stats.total.latencies[within] += count
            stats.channels[channel].latencies[within] += count
        else:
            stats.reasons[status, reason, channel] += count
    return stats


def _sums(rows: QuerySet[Rollup], *by: str) -> list[tuple]:
    sums = rows.values(*by).annotate(sum=Sum("count")).filter(sum__gt=0)
    return list(sums.values_list(*by, "sum"))


@dataclass(frozen=True, slots=True)
class Backlog:
    count: int
    # Whether counting stopped at its limit.
    is_more: bool
    oldest_seconds: float | None


def due_deliveries(lanes: QuerySet[Lane], deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """Returns the pending deliveries that are due. The filters match the `delivery_due` index."""
    now = timezone.now()
    keys = list(lanes.filter(due_at__lte=now).values_list("pk", flat=True))
    return deliveries.filter(
        status=Status.PENDING, priority__in=Priority.values, lane__in=keys, due_at__lte=now
    )


def backlog(lanes: QuerySet[Lane]) -> Backlog:
    due = due_deliveries(lanes, Delivery.objects.all())
    count = due.values("due_at")[: MAX_BACKLOG + 1].count()

    oldest = lanes.exclude(due_at=None).order_by("due_at").values_list("due_at", flat=True).first()
    age = max((timezone.now() - oldest).total_seconds(), 0) if count and oldest else None
    return Backlog(min(count, MAX_BACKLOG), count > MAX_BACKLOG, age)
