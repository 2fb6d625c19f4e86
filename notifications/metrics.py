"""Prometheus metrics. They are read from the database, so every web process gives the same."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import accumulate, product
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from channels_app.messages import Channel
from channels_app.models import ChannelConfig
from notifications.delivery.lanes.holds import hold_of
from notifications.models import Delivery, Event, Lane
from notifications.models.lanes import HoldReason, LaneKey
from notifications.queue.heartbeat import liveness
from notifications.states import ENDED, EventStatus, Status
from notifications.stats import totals
from notifications.stats.rollups import BUCKETS_MS, OVER_A_DAY_MS
from notifications.tasks import QUEUES

CHANNELS = [channel.value for channel in Channel]
READY, HELD, SCHEDULED = "ready", "held", "scheduled"


class MetricsCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        now = timezone.now()
        yield from _ended_deliveries()
        yield from _open_deliveries(now)
        yield from _failing_and_unrouted(now)
        yield from _processes()


def _gauge(name: str, text: str, values: Mapping[Any, float], **labels: Any) -> Metric:
    """Every series is always there, so that an alert never depends on an absent one."""
    gauge = GaugeMetricFamily(f"tidings_{name}", text, labels=list(labels))
    for key in product(*labels.values()):
        gauge.add_metric(key, values.get(key, 0))
    return gauge


def _ended_deliveries() -> Iterator[Metric]:
    reached: Counter[tuple[str, str]] = Counter()
    sent: Counter[tuple[str, int]] = Counter()
    for total in totals.read():
        reached[total.channel, total.status] += total.count
        sent[total.channel, total.within_ms] += total.count
    counter = CounterMetricFamily(
        "tidings_deliveries", "Times a delivery has reached a status.", labels=["channel", "status"]
    )
    for key in product(CHANNELS, map(str, ENDED)):
        counter.add_metric(key, reached[key])
    yield counter
    histogram = HistogramMetricFamily(
        "tidings_time_to_send_seconds", "From falling due to being sent.", labels=["channel"]
    )
    bounds = ["+Inf" if bound == OVER_A_DAY_MS else str(bound / 1000) for bound in BUCKETS_MS]
    for channel in CHANNELS:
        counts = accumulate(sent[channel, bound] for bound in BUCKETS_MS)
        histogram.add_metric([channel], list(zip(bounds, counts, strict=True)), None)
    yield histogram


def _open_deliveries(now: datetime) -> Iterator[Metric]:
    busy = Lane.objects.filter(Q(due_at__isnull=False) | Q(in_flight__gt=0))
    in_flight: Counter[tuple[str]] = Counter()
    held: Counter[tuple[str, str]] = Counter()
    held_keys = set()
    for lane in busy.prefetch_related("tenant__daily_counts", "config"):
        in_flight[lane.channel,] += lane.in_flight
        if lane.due_at and (hold := hold_of(lane)):
            held[lane.channel, hold.reason] += 1
            held_keys.add(lane.key)
    yield _gauge("in_flight", "Deliveries being sent.", in_flight, channel=CHANNELS)
    text = "Held lanes that have pending deliveries."
    yield _gauge("held_lanes", text, held, channel=CHANNELS, reason=HoldReason.values)
    yield from _backlog(now, held_keys)


def _backlog(now: datetime, held_keys: set[str]) -> Iterator[Metric]:
    backlog: Counter[tuple[str, str]] = Counter()
    ages: dict[tuple[str, str], float] = {}
    pending = Delivery.objects.filter(status=Status.PENDING).values_list("lane_id")
    for key, count, due, first in pending.annotate(
        rows=Count("due_at"), due=Count("due_at", filter=Q(due_at__lte=now)), first=Min("due_at")
    ):
        channel = LaneKey.parse(key).channel
        kind = (channel, HELD if key in held_keys else READY)
        backlog[kind] += due
        backlog[channel, SCHEDULED] += count - due
        ages[kind] = max(ages.get(kind, 0), (now - first).total_seconds())
    states = (READY, HELD, SCHEDULED)
    yield _gauge("backlog", "Pending deliveries.", backlog, channel=CHANNELS, state=states)
    text = "How long the oldest pending delivery has been due."
    yield _gauge("backlog_oldest_seconds", text, ages, channel=CHANNELS, state=(READY, HELD))


def _failing_and_unrouted(now: datetime) -> Iterator[Metric]:
    failing = ChannelConfig.objects.filter(active=True, problem_at__isnull=False)
    text = "Active channel configs that their provider rejects."
    yield _gauge("failing_configs", text, Counter(failing.values_list("channel")), channel=CHANNELS)
    unrouted = Event.objects.filter(status=EventStatus.RECEIVED).aggregate(
        count=Count("pk"), first=Min("created_at")
    )
    yield _gauge("unrouted_events", "Events that wait to be routed.", {(): unrouted["count"]})
    age = max((now - (unrouted["first"] or now)).total_seconds(), 0)
    yield _gauge("unrouted_oldest_seconds", "The age of the oldest unrouted event.", {(): age})


def _processes() -> Iterator[Metric]:
    alive = liveness()
    yield _gauge("workers", "Worker processes that are alive.", {(): alive.workers})
    yield _gauge("beats", "Beat processes that are alive.", {(): alive.beats})
    served = {(queue,): 1 for queue in alive.queues}
    yield _gauge("queue_served", "1 if a live worker serves the queue.", served, queue=QUEUES)
