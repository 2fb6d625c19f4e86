"""Decides what a lane whose circuit breaker is open may still send, to find out if it works.

A run of bad messages looks the same as a provider that is down. So a breaker that such a run has
opened holds only retries. New messages get their first attempt, until MAX_FAILED_MESSAGES have
failed in a row. After that, only the newest one does, once every PROBE_INTERVAL.

One bad address looks the same as its route failing. A route's calls may hang, so its new messages
are tried only until MAX_FAILED_ON_ROUTE have failed in a row.
"""

from datetime import datetime, timedelta

from notifications.delivery.lanes import refusals
from notifications.models.lanes import HoldReason
from notifications.sql.lanes import LaneState

MAX_FAILED_MESSAGES = 300
MAX_FAILED_ON_ROUTE = 3
PROBE_INTERVAL = timedelta(seconds=2)


def allows_first_attempts(lane: LaneState) -> bool:
    if lane.breaker_reason == HoldReason.BAD_CONFIG:
        return refusals.blame_config(lane)
    is_route_down = lane.route and lane.failed_messages >= MAX_FAILED_ON_ROUTE
    return lane.breaker_reason == HoldReason.FAILING and not is_route_down


def first_attempt_quota(lane: LaneState, now: datetime) -> int:
    if lane.route:
        return max(MAX_FAILED_ON_ROUTE - lane.failed_messages - lane.in_flight, 0)
    left = MAX_FAILED_MESSAGES - lane.failed_messages - lane.in_flight
    return max(left, int(now >= lane.probed_at + PROBE_INTERVAL))
