"""Claiming: first lanes, in turn, then as many of their rows as can start now."""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby

from django.conf import settings

from channels_app.configs import Config, Configs, configs_of
from notifications.delivery import caps
from notifications.delivery.room import Room
from notifications.delivery.window import Window, ungrant
from notifications.models import Allowance, Lane
from notifications.models.lanes import LONG_AGO, lane_key
from notifications.sql import deliveries, dialect, lanes
from notifications.sql.caps import Count, save_counts
from notifications.sql.deliveries import Claimed
from tenants import jsontext

MOST_LANES = 50
MOST_ROWS = 500


@dataclass(slots=True, eq=False)
class Turn:
    """One lane's share of a claim."""

    lane: lanes.DueLane
    configs: Configs
    # None on a channel that needs no config, or if the lane's config is gone.
    config: Config | None
    # Sends that it may start at once.
    quota: int = 0
    rows: list[Claimed] = field(default_factory=list)
    # The lane is in trouble, and this turn's one row asks whether that is over.
    probes: bool = False
    # The lane is held, and this turn's rows go to another config.
    divert_to: Config | None = None
    # The configs of the same scope that are neither paused nor held.
    open_siblings: list[Config] = field(default_factory=list)

    # Its rows were counted against the config's rate limit.
    counted: bool = False
    # The day's count that its rows are added to, if the channel is capped.
    cap: Count | None = None

    @property
    def choice(self) -> str:
        if self.divert_to:
            return deliveries.UNPINNED
        if self.cap and self.cap.only_urgent:
            return deliveries.URGENT
        return deliveries.FRESHEST if self.probes else deliveries.IN_TURN


@dataclass(frozen=True, slots=True)
class Claim:
    turns: list[Turn]
    now: datetime
    # Seconds until a lane is next due; None if none will be.
    wait: float | None
    # Shared configs whose waiting lanes crowd out others. The next claim should pass them over.
    crowding: frozenset[int] = frozenset()


def claim(channel: str, room: Room, passed: frozenset[int] = frozenset()) -> Claim:
    with dialect.working() as now:
        turns = [_turn(lane) for lane in lanes.lock_due(channel, now, MOST_LANES, passed)]
        if turns:
            share = MOST_ROWS // len(turns)
            _share_out(turns, now, share)
            windows = _apply_limits(turns, now)
            counts = caps.apply(channel, turns, now)
            _take_rows(turns, now, room, share)
            save_counts(counts)
            _spend(turns, windows, now)
            lanes.end_turn([turn.lane.state() for turn in turns])
        is_full = len(turns) == MOST_LANES and any(turn.rows for turn in turns)
        opening = now if is_full else lanes.next_opening(channel, now)
    wait = (opening - now).total_seconds() if opening else None
    waiting = {t.config.id for t in turns if t.config and t.lane.turn_at == LONG_AGO}
    crowding = passed | waiting if waiting and len(turns) == MOST_LANES else frozenset()
    return Claim([turn for turn in turns if turn.rows], now, wait, crowding)


def _turn(lane: lanes.DueLane) -> Turn:
    configs = configs_of(lane.tenant_id, lane.tenant_version)
    if lane.version != lane.tenant_version:
        lane.version, lane.held_until, lane.limited_until = lane.tenant_version, LONG_AGO, LONG_AGO
    return Turn(lane, configs, configs.by_id.get(lane.config_id or 0))


def _share_out(turns: list[Turn], now: datetime, share: int) -> None:
    siblings = {turn: turn.configs.siblings(turn.config) for turn in turns if turn.config}
    keys = {
        (turn, other): lane_key(turn.lane.tenant_id, other.channel, other.id)
        for turn, others in siblings.items()
        for other in others
    }
    states = lanes.states(keys.values()) if keys else {}
    for turn in turns:
        lane = turn.lane
        lane.turn_at = now
        others = {other: states.get(keys[turn, other]) for other in siblings.get(turn, ())}
        turn.open_siblings = [
            other
            for other, state in others.items()
            if not other.paused and not (state and _is_held(state, lane.version, now))
        ]
        lane.diverts = lane.diverts and bool(others)
        if turn.config is None:
            turn.quota = share
        elif not _is_held(lane, lane.version, now) and lane.limited_until <= now:
            turn.probes = bool(lane.trouble)
            turn.quota = min(
                1 if turn.probes else share, turn.config.max_in_flight - lane.in_flight
            )
        elif lane.diverts and turn.open_siblings:
            well = [o for o in turn.open_siblings if not ((state := others[o]) and state.trouble)]
            # A config that is still in doubt is sent just enough to probe it.
            turn.divert_to, turn.quota = (well[0], share) if well else (turn.open_siblings[0], 1)


def _is_held(lane: lanes.LaneState, version: int, now: datetime) -> bool:
    """In trouble, and not yet to be probed."""
    until = max(lane.held_until, lane.limited_until) if lane.trouble else lane.held_until
    return lane.version == version and until > now


def _apply_limits(turns: list[Turn], now: datetime) -> dict[int, Window]:
    """Cut quotas to what is counted by config: its rate, and a shared one's sends in flight."""
    limited: dict[int, list[Turn]] = {}
    for turn in turns:
        if (config := turn.config) and not turn.divert_to and (config.rate_limit or config.shared):
            limited.setdefault(config.id, []).append(turn)
    if not limited:
        return {}
    allowances = lanes.lock_allowances(limited)
    in_flight = lanes.in_flight_through(limited)
    windows = {}
    for allowance in allowances:
        sharing = limited[allowance.config_id]
        config = sharing[0].configs.by_id[allowance.config_id]
        room = config.max_in_flight - in_flight[config.id]
        if config.rate_limit:
            grants = jsontext.loads(allowance.grants)
            windows[config.id] = Window(config.rate_limit, grants, now.timestamp())
            room = min(room, windows[config.id].room())
        for place, turn in enumerate(sharing):
            turn.quota = max(min(turn.quota, -(-room // (len(sharing) - place))), 0)
            room -= turn.quota
            if not turn.quota:
                # It keeps its place at the front for the next claim.
                turn.lane.turn_at = LONG_AGO
    return windows


def _take_rows(turns: list[Turn], now: datetime, room: Room, share: int) -> None:
    by_key = {turn.lane.key: turn for turn in turns if turn.quota > 0}
    wanted = {key: _rows_wanted(turn, room, share) for key, turn in by_key.items()}
    token, taken = secrets.randbits(62), []
    choices = {key: turn.choice for key, turn in by_key.items() if wanted[key] > 0}
    for choice in set(choices.values()):
        quotas = {key: wanted[key] for key in choices if choices[key] == choice}
        for key, rows in groupby(deliveries.lock_due(quotas, now, choice), lambda row: row.lane_id):
            turn = by_key[key]
            for row in rows:
                if len(turn.rows) >= turn.quota and _is_last_try(row, turn):
                    break
                if room.fits(row) and (not turn.cap or turn.cap.take(row.priority)):
                    row.claim, row.holds_slot = token, len(turn.rows) < turn.quota
                    room.take(row)
                    turn.rows.append(row)
            taken += turn.rows
    if taken:
        deliveries.lease(taken, token, now + timedelta(seconds=settings.TIDINGS_LEASE_SECONDS))


def _is_last_try(row: Claimed, turn: Turn) -> bool:
    """Such a row is not claimed ahead of a slot, where a crash would fail it without a try."""
    return bool(turn.config and row.spent + 1 >= turn.config.retry.max_attempts)


def _rows_wanted(turn: Turn, room: Room, share: int) -> int:
    config, each = turn.config, 1
    if config and not (config.rate_limit or turn.lane.trouble):
        slots, each = room.share_of(turn.lane.key, config.max_in_flight)
        turn.quota = max(min(turn.quota, slots), 0)
    return min(turn.quota * each, share, room.rows_for(turn.lane.tenant_id))


def _spend(turns: list[Turn], windows: dict[int, Window], now: datetime) -> None:
    counted = [(t, windows[t.config.id]) for t in turns if t.config and t.config.id in windows]
    for turn in turns:
        turn.lane.in_flight += min(len(turn.rows), turn.quota)
        if turn.probes and turn.rows:
            turn.lane.held_until = now + timedelta(seconds=settings.TIDINGS_MAX_PROVIDER_SECONDS)
    for turn, window in counted:
        turn.counted = not turn.divert_to
        window.take(len(turn.rows) if turn.counted else 0)
    for turn, window in counted:
        turn.lane.limited_until = now + timedelta(seconds=window.wait())
    spent = [lanes.Grants(key, jsontext.dumps(window.grants)) for key, window in windows.items()]
    dialect.update(Allowance, spent)


def give_back(unsent: list[Turn]) -> None:
    """A row that was skipped or put back costs no rate. Takes its turn, whose lane is locked."""
    turns = Counter(turn for turn in unsent if turn.counted)
    if not turns:
        return
    allowances = lanes.lock_allowances({turn.config.id for turn in turns if turn.config})
    for allowance in allowances:
        grants = jsontext.loads(allowance.grants)
        for turn, count in turns.items():
            if turn.config and turn.config.rate_limit and turn.config.id == allowance.config_id:
                ungrant(grants, turn.config.rate_limit, turn.lane.turn_at.timestamp(), count)
        allowance.grants = jsontext.dumps(grants)
    dialect.update(Allowance, allowances)
    Lane.objects.filter(pk__in=[turn.lane.key for turn in turns]).update(limited_until=LONG_AGO)
