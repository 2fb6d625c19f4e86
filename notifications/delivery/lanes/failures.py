"""Charges a batch's results to the lanes that they are about, and stores the lanes' new states."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from channels_app.configs import Config
from channels_app.errors import Refused, RefusedByConfig, Scope
from channels_app.models import ChannelConfig
from notifications.delivery.actions import changes
from notifications.delivery.lanes import circuit_breaker, refusals, routes
from notifications.delivery.lanes.holds import describe_breaker
from notifications.delivery.worker.results import Result, with_outcome
from notifications.models import Delivery, Lane
from notifications.models.lanes import HoldReason, LaneKey, lane_key
from notifications.queue.enqueue import enqueue
from notifications.sql import dialect, lanes
from notifications.sql.lanes import LaneState

# A route that no message has probed for this long is no longer held.
MAX_ROUTE_IDLE = timedelta(hours=1)


def blame_configs(results: list[Result]) -> list[Result]:
    """Turn a run of refusals into errors of the config, and replay those that already failed."""
    if not (keys := {r.row.lane_id for r in results if isinstance(r.error, Refused)}):
        return results
    # These copies are not saved. `update_breakers` counts again, under the lanes' locks.
    states = lanes.states(keys)
    blamed: set[str] = set()
    for result in results:
        if (lane := states.get(result.row.lane_id)) and refusals.count(lane, result):
            blamed.update(refusal.delivery_id for refusal in refusals.latest(lane))
    if earlier := blamed - {str(result.row.id) for result in results}:
        failed = Delivery.objects.filter(pk__in=earlier, lane__in=keys, reason=Refused.code)
        transaction.on_commit(partial(changes.replay, changes.replayable(failed)), robust=True)
    return [_blame_config(r) if str(r.row.id) in blamed else r for r in results]


def _blame_config(result: Result) -> Result:
    if not (result.outcome and result.config and isinstance(result.error, Refused)):
        return result
    outcome = replace(result.outcome, error=RefusedByConfig(str(result.error)))
    return with_outcome(result, outcome, result.config.retry, 0)


def charge_lanes(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The results that may change each lane, by its key."""
    by_lane: dict[str, list[Result]] = {}
    for result in filter(circuit_breaker.affects_lane, results):
        row = result.row
        by_lane.setdefault(row.lane_id, []).append(result)
        if LaneKey.parse(row.lane_id).route:
            # The main lane lists the route while it is held.
            by_lane.setdefault(_main_key(row.lane_id), [])
        elif result.scope is Scope.ROUTE and result.target and result.config:
            route = routes.route_of(row.channel, row.address, result.target.platform)
            key = lane_key(row.tenant_id, row.channel, result.config.id, route)
            by_lane.setdefault(key, []).append(result)
    return by_lane


def update_breakers(by_lane: dict[str, list[Result]], now: datetime) -> None:
    """Call with the lanes locked, because this writes the whole of each."""
    states = lanes.states(by_lane) if by_lane else {}
    for key, lane in sorted(states.items()):
        problem_before = _problem_of(lane)
        circuit_breaker.update(lane, by_lane[key], now)
        if lane.route:
            routes.set_held(states[_main_key(key)], lane.route, bool(lane.breaker_reason))
        if config := next((result.config for result in by_lane[key] if result.config), None):
            _show_problem(config, lane, problem_before, now)
    dialect.update(Lane, list(states.values()))


def release_idle_routes() -> None:
    """Close the breakers of routes that have had no messages, so their configs look healthy."""
    long_ago = timezone.now() - MAX_ROUTE_IDLE
    idle = Lane.objects.exclude(breaker_reason="").filter(due_at=None, held_until__lt=long_ago)
    for key in [lane.key for lane in idle.only("key") if lane.route]:
        _close_breaker(key, lambda lane: True)


def confirm_probe(key: str, accepted_at: datetime) -> None:
    """Close a breaker that waits for a receipt, now that a message of that time was delivered."""
    _close_breaker(
        key, lambda lane: bool(lane.probe_accepted_at and lane.probe_accepted_at <= accepted_at)
    )


def _close_breaker(key: str, applies: Callable[[LaneState], bool]) -> None:
    with dialect.queue_transaction() as now:
        # This locks the lanes, and wakes a worker for the backlog.
        enqueue([(key, now), (_main_key(key), None)])
        states = lanes.states([key, _main_key(key)])
        if not applies(lane := states[key]):
            return
        if problem := _problem_of(lane):
            shown = ChannelConfig.objects.filter(pk=LaneKey.parse(key).config_id or 0)
            shown.filter(problem=problem).update(problem="", problem_at=None)
        circuit_breaker.close(lane)
        if lane.route:
            routes.set_held(states[_main_key(key)], lane.route, held=False)
        dialect.update(Lane, list(states.values()))


def _main_key(key: str) -> str:
    tenant_id, channel, config_id, _ = LaneKey.parse(key)
    return lane_key(tenant_id, channel, config_id)


def _problem_of(lane: LaneState) -> str:
    """What the config's owners must fix, if anything."""
    return describe_breaker(lane) if lane.breaker_reason == HoldReason.BAD_CONFIG else ""


def _show_problem(config: Config, lane: LaneState, problem_before: str, now: datetime) -> None:
    # A config that was edited meanwhile has another revision, and is left alone.
    row = ChannelConfig.objects.filter(pk=config.id, revision=config.account.revision)
    if problem := _problem_of(lane):
        row.update(problem=problem, problem_at=now)
    elif problem_before:
        # A route that works again says nothing about another route's problem.
        row = row.filter(problem=problem_before) if lane.route else row
        row.update(problem="", problem_at=None)
