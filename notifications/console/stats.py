"""Figures for a span of hours, from the rollups; and the backlog, by way of the lanes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

from django.db.models import QuerySet, Sum
from django.utils import timezone

from notifications.console.rollups import FAILED, SENT
from notifications.models import Delivery, Lane, Rollup
from notifications.states import Priority, Status

Interval = Literal["hour", "day"]
STEPS = {"hour": timedelta(hours=1), "day": timedelta(days=1)}
MOST_COUNTED = 10_000


def start_of(moment: datetime, interval: Interval) -> datetime:
    hour = moment.astimezone(UTC).replace(minute=0, second=0, microsecond=0)
    return hour.replace(hour=0) if interval == "day" else hour


@dataclass(frozen=True, slots=True)
class Span:
    since: datetime
    until: datetime
    interval: Interval = "hour"

    @classmethod
    def last(cls, count: int, interval: Interval) -> "Span":
        """Up to and including the present one."""
        until = start_of(timezone.now(), interval) + STEPS[interval]
        return cls(until - count * STEPS[interval], until, interval)

    def parts(self) -> list["Span"]:
        step = STEPS[self.interval]
        starts = (self.since + n * step for n in range((self.until - self.since) // step))
        return [Span(start, start + step, self.interval) for start in starts]


@dataclass(slots=True)
class Totals:
    statuses: Counter[str] = field(default_factory=Counter)
    # Of those that were sent, how many took up to each bound, in milliseconds.
    times: Counter[int] = field(default_factory=Counter)

    @property
    def ended(self) -> int:
        return self.statuses.total()

    @property
    def sent(self) -> int:
        return sum(self.statuses[status] for status in SENT)

    @property
    def failed(self) -> int:
        return sum(self.statuses[status] for status in FAILED)

    @property
    def failure_rate(self) -> float | None:
        """What was skipped or cancelled was never meant to arrive, and is left out."""
        return self.failed / tried if (tried := self.sent + self.failed) else None

    def within_ms(self, share: float) -> int | None:
        """The lowest bound that this share of the sends kept within."""
        reached = 0
        for bound, count in sorted(self.times.items()):
            reached += count
            if count and reached >= share * self.times.total():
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


def read(rollups: QuerySet[Rollup], span: Span) -> Stats:
    rows = rollups.filter(hour__gte=span.since, hour__lt=span.until)
    stats = Stats(Totals(), defaultdict(Totals), defaultdict(Totals), Counter())
    for hour, channel, status, count in _sums(rows, "hour", "channel", "status"):
        point = stats.series[start_of(hour, span.interval), channel]
        for totals in (stats.total, stats.channels[channel], point):
            totals.statuses[status] += count
    kinds = _sums(rows, "channel", "status", "reason", "within_ms")
    for channel, status, reason, within, count in kinds:
        if status in SENT:
            stats.total.times[within] += count
            stats.channels[channel].times[within] += count
        else:
            stats.reasons[status, reason, channel] += count
    return stats


def _sums(rows: QuerySet[Rollup], *by: str) -> list[tuple]:
    sums = rows.values(*by).annotate(sum=Sum("count")).filter(sum__gt=0)
    return list(sums.values_list(*by, "sum"))


@dataclass(frozen=True, slots=True)
class Backlog:
    count: int
    # Counting stops at MOST_COUNTED.
    is_more: bool
    oldest_seconds: float | None


def due_in(lanes: QuerySet[Lane], deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """What could be sent now, and has not been. It is asked so as to fit the queue's index."""
    now = timezone.now()
    keys = list(lanes.filter(due_at__lte=now).values_list("pk", flat=True))
    return deliveries.filter(
        status=Status.PENDING, priority__in=Priority.values, lane__in=keys, due_at__lte=now
    )


def backlog(lanes: QuerySet[Lane]) -> Backlog:
    count = due_in(lanes, Delivery.objects.all()).values("due_at")[: MOST_COUNTED + 1].count()
    oldest = lanes.exclude(due_at=None).order_by("due_at").values_list("due_at", flat=True).first()
    age = max((timezone.now() - oldest).total_seconds(), 0) if count and oldest else None
    return Backlog(min(count, MOST_COUNTED), count > MOST_COUNTED, age)
