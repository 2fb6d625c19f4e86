"""Each lane's circuit breaker. Failures open it, and a successful probe closes it.

The breaker is open while `lane.breaker_reason` is set. After `held_until` it is half open, and one
delivery is sent as a probe. Until then, `probes.py` decides whether new messages may be tried.

A provider may accept every message and fail it in a receipt. So if a receipt opened the breaker, an
accepted probe does not close it. Its `delivered` receipt does, or `receipt_wait` without a failure.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from channels_app.errors import (
    BadConfig,
    OutcomeUnknown,
    RefusedByConfig,
    Scope,
    Temporary,
    Throttled,
)
from notifications.delivery.lanes import refusals
from notifications.delivery.lanes.probes import MAX_FAILED_MESSAGES
from notifications.delivery.worker.results import Result
from notifications.models.lanes import LONG_AGO, HoldReason
from notifications.sql.lanes import LaneState

FAILURE_THRESHOLD = 10
MAX_OPEN_SECONDS = 30
# The first and the longest wait without a Retry-After. Each probe that fails doubles the wait.
THROTTLED_SECONDS = (1, 60)
BAD_CONFIG_SECONDS = (5, 300)
MIN_RETRY_AFTER_SECONDS = 0.1
# A probe's receipt may take this many times as long as the slowest failure did, within limits.
RECEIPT_WAIT_FACTOR = 3
RECEIPT_WAIT_SECONDS = (10, 900)


def affects_lane(result: Result) -> bool:
    """Most results are successes in a healthy lane, which need not be read or written."""
    lane = result.lane_batch.lane if result.lane_batch else None
    went_wrong = result.error or result.lane_pause_seconds
    return bool(lane and (went_wrong or lane.failures or lane.breaker_reason or lane.refusals))


def update(lane: LaneState, results: Sequence[Result], now: datetime) -> None:
    """Apply the results of the lane's own deliveries, and the failures of its route."""
    for result in results:
        if pause := result.lane_pause_seconds:
            lane.limited_until = max(lane.limited_until, now + timedelta(seconds=pause))
        refusals.count(lane, result)
        is_probe = _is_probe(lane, result)
        if is_probe and result.error:
            lane.probe_accepted_at = None
        if not (result.config and result.outcome) or (
            result.scope is Scope.ROUTE and not lane.route
        ):
            # The result says nothing about this lane, so the next delivery probes instead.
            if is_probe:
                lane.held_until = now
        elif result.is_lane_failure:
            _count_failure(lane, result, is_probe, now)
        elif lane.receipt_wait:
            if is_probe:
                _await_receipt(lane, result, now)
        elif _shows_recovery(lane, result, is_probe):
            close(lane)


def _shows_recovery(lane: LaneState, result: Result, is_probe: bool) -> bool:
    # A receipt is about an earlier send, which may be from before the failures.
    if result.accepted_at:
        return False
    # A send that was already in flight does not end a pause that the provider asked for.
    return is_probe or lane.breaker_reason != HoldReason.THROTTLED


def close(lane: LaneState) -> None:
    lane.failures, lane.failed_messages, lane.breaker_reason, lane.detail = 0, 0, "", ""
    lane.held_until, lane.may_fail_over = LONG_AGO, False
    lane.receipt_wait, lane.probe_accepted_at = 0, None


def _await_receipt(lane: LaneState, probe: Result, now: datetime) -> None:
    if probe.error:
        # No receipt will come, so the next delivery probes instead.
        lane.held_until = now
        return
    lane.probe_accepted_at = lane.probe_accepted_at or now
    lane.held_until = lane.probe_accepted_at + timedelta(seconds=lane.receipt_wait)
    if lane.held_until <= now:
        close(lane)


def _is_probe(lane: LaneState, result: Result) -> bool:
    """Whether the delivery was claimed to probe the hold that the lane has now."""
    if result.accepted_at:
        return bool(lane.probe_accepted_at and result.accepted_at >= lane.probe_accepted_at)
    batch = result.lane_batch
    assert batch
    is_same_hold = (batch.lane.key, batch.lane.breaker_reason) == (lane.key, lane.breaker_reason)
    return batch.is_probe and is_same_hold


def _count_failure(lane: LaneState, result: Result, is_probe: bool, now: datetime) -> None:
    batch, config, error = result.lane_batch, result.config, result.error
    assert batch and config
    if not _others_may_work(result):
        lane.failed_messages = MAX_FAILED_MESSAGES
    elif not result.row.attempt_count:
        lane.failed_messages = min(lane.failed_messages + 1, MAX_FAILED_MESSAGES)
    if isinstance(error, Throttled | BadConfig) and result.scope is not Scope.MESSAGE:
        reason = HoldReason(error.code)
    elif lane.breaker_reason and not is_probe:
        return
    elif lane.breaker_reason or lane.route or lane.failures + 1 >= FAILURE_THRESHOLD:
        reason = HoldReason.FAILING
    else:
        lane.failures += 1
        return
    if not lane.breaker_reason:
        lane.breaker_opened_at, lane.failures = now, 0
    # While the breaker is open, `failures` counts the probes that have failed.
    lane.failures += is_probe
    until = now + timedelta(seconds=_wait_seconds(reason, result, lane.failures))
    lane.held_until = until if is_probe else max(lane.held_until, until)
    lane.breaker_reason, lane.detail = reason.value, result.decision.detail
    lane.version = result.tenant_version
    if result.accepted_at:
        shortest, longest = RECEIPT_WAIT_SECONDS
        wait = RECEIPT_WAIT_FACTOR * (now - result.accepted_at).total_seconds()
        lane.receipt_wait = min(max(wait, lane.receipt_wait, shortest), longest)
    lane.may_fail_over = reason != HoldReason.THROTTLED and bool(batch.configs.siblings(config))


def _others_may_work(result: Result) -> bool:
    """Whether the cause may be this message or its address, so that new ones are worth a try."""
    if result.scope is Scope.MESSAGE:
        # Without an answer, more first attempts would only fill the slots and risk duplicates.
        return not isinstance(result.error, OutcomeUnknown)
    if result.scope is Scope.ROUTE:
        return isinstance(result.error, Temporary)
    return isinstance(result.error, RefusedByConfig)


def _wait_seconds(reason: HoldReason, result: Result, failed_probes: int) -> float:
    assert result.config
    if reason == HoldReason.FAILING:
        return min(result.config.retry.delay(failed_probes + 1, 0), MAX_OPEN_SECONDS)
    if isinstance(result.error, Throttled) and result.error.retry_after is not None:
        return max(result.error.retry_after, MIN_RETRY_AFTER_SECONDS)
    first, longest = THROTTLED_SECONDS if reason == HoldReason.THROTTLED else BAD_CONFIG_SECONDS
    return float(min(first * 2 ** min(failed_probes, 10), longest))
