"""A lane's health: when its config is held, rested, probed and trusted again."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from channels_app.errors import BadConfig, Throttled
from notifications.delivery.results import Result
from notifications.models.lanes import LONG_AGO, Trouble
from notifications.sql.lanes import LaneState

REST_AFTER = 10
LONGEST_REST = 30
# Without a Retry-After; doubled by each probe that fails, up to the second figure.
THROTTLE_HOLD = (1, 60)
BAD_CONFIG_HOLD = (5, 300)
SHORTEST_HOLD = 0.1


def matters(result: Result) -> bool:
    """Most results are successes in a healthy lane, which need no look at it."""
    lane = result.turn.lane if result.turn else None
    return bool(lane and (result.error or result.yields or lane.failures or lane.trouble))


def judge(lane: LaneState, results: Sequence[Result], now: datetime) -> None:
    for result in results:
        turn = result.turn
        assert turn
        if result.yields:
            lane.limited_until = max(lane.limited_until, now + timedelta(seconds=result.yields))
        if result.config and result.blames_config:
            _worsen(lane, result, now)
        elif result.config and result.outcome:
            # Sends that were already in flight do not speak for a provider that asked for a pause.
            if turn.probes or lane.trouble != Trouble.THROTTLED:
                lane.failures, lane.trouble, lane.detail = 0, "", ""
                lane.held_until, lane.diverts = LONG_AGO, False
        elif turn.probes:
            # The row never reached the provider, so the next one probes instead.
            lane.held_until = now


def _worsen(lane: LaneState, result: Result, now: datetime) -> None:
    turn, config, error = result.turn, result.config, result.error
    assert turn and config
    if isinstance(error, Throttled | BadConfig):
        trouble = Trouble(error.code)
    elif lane.trouble or lane.failures + 1 >= REST_AFTER:
        trouble = Trouble.RESTING
    else:
        lane.failures += 1
        return
    if lane.trouble and not turn.probes and trouble == Trouble.RESTING:
        return
    if not lane.trouble:
        lane.troubled_at = now
    # In trouble, `failures` counts the probes that have failed.
    lane.failures = lane.failures + turn.probes if lane.trouble else 0
    if trouble == Trouble.RESTING:
        seconds = min(config.retry.delay(lane.failures + 1, 0), LONGEST_REST)
    elif isinstance(error, Throttled) and error.retry_after is not None:
        seconds = max(error.retry_after, SHORTEST_HOLD)
    else:
        first, longest = THROTTLE_HOLD if trouble == Trouble.THROTTLED else BAD_CONFIG_HOLD
        seconds = min(first * 2 ** min(lane.failures, 10), longest)
    until = now + timedelta(seconds=seconds)
    lane.held_until = until if turn.probes else max(lane.held_until, until)
    lane.trouble, lane.detail, lane.version = trouble.value, result.detail, result.version
    lane.diverts = trouble != Trouble.THROTTLED and bool(turn.configs.siblings(config))
