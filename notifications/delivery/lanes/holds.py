"""Says why a lane is held. Claims, the API, the admin and the metrics all ask here."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from notifications.delivery.lanes import daily_caps
from notifications.models import Lane
from notifications.models.lanes import HoldReason
from notifications.sql.lanes import LaneState
from notifications.states import Priority, Status


class Hold(NamedTuple):
    reason: str
    detail: str
    # False once the circuit breaker is half open, and the lane may send one probe.
    blocks_sending: bool = True


def hold_of(lane: Lane, priority: int = Priority.NORMAL) -> Hold | None:
    """Why the lane's deliveries of this priority wait, if they do."""
    config = getattr(lane, "config", None)  # A lane outlives its config.
    if lane.tenant.suspended:
        return Hold(HoldReason.TENANT_SUSPENDED, "The tenant is suspended.")
    if config and config.active and config.paused:
        return Hold(HoldReason.PAUSED, f"The config {config.key} is paused.")
    if count := daily_caps.reached_count(lane, priority):
        return Hold(HoldReason.DAILY_CAP, daily_caps.describe(count))
    return stored_hold(lane, lane.tenant.version, timezone.now())


def waiting_lanes(lanes: QuerySet[Lane]) -> QuerySet[Lane]:
    """The lanes that have pending deliveries, with all that `hold_of` reads."""
    return lanes.exclude(due_at=None).prefetch_related("tenant__daily_counts", "config")


def held_by_reason(lanes: Iterable[Lane]) -> dict[str, Q]:
    """By hold reason, a condition that matches the deliveries that it holds in these lanes.

    A delivery that is not due yet would wait anyway, so it is not held.
    """
    keys = defaultdict(list)
    for lane, priority in product(lanes, Priority.values):
        if hold := hold_of(lane, priority):
            keys[hold.reason, priority].append(lane.pk)
    held: dict[str, Q] = defaultdict(Q)
    for reason, priority in keys:
        # Each part matches the `delivery_due` index.
        due = Q(status=Status.PENDING, due_at__lte=timezone.now())
        held[reason] |= due & Q(priority=priority, lane__in=keys[reason, priority])
    return dict(held)


def is_held(lanes: Iterable[Lane]) -> Q:
    """Matches the deliveries that any hold on these lanes keeps waiting."""
    return reduce(or_, held_by_reason(lanes).values(), Q(pk__in=[]))


def stored_hold(lane: Lane | LaneState, tenant_version: int, now: datetime) -> Hold | None:
    """The hold that the lane's own row records: its circuit breaker, or its rate limit."""
    # A change to the tenant's configuration may have fixed the cause, so it ends the wait, unless
    # the provider asked for that wait.
    applies = lane.version == tenant_version or lane.breaker_reason == HoldReason.THROTTLED
    is_waiting = applies and max(lane.held_until, lane.limited_until) > now
    if lane.breaker_reason:
        return Hold(lane.breaker_reason, describe_breaker(lane), is_waiting)
    detail = "It waits for the config's rate limit."
    return Hold(HoldReason.RATE_LIMITED, detail) if is_waiting else None


def describe_breaker(lane: Lane | LaneState) -> str:
    return f"Only the route {lane.route} is affected. {lane.detail}" if lane.route else lane.detail
