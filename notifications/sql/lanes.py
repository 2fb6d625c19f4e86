"""SQL that finds the lanes that are due, and maintains their due times and counts in flight.

Lock order everywhere: events, then deliveries, then lanes by key. A claim takes lanes first,
but skips whatever is locked, so it never waits in the wrong order.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from msgspec import Struct, field

from notifications.models import Lane, RateLimitWindow
from notifications.models.lanes import LONG_AGO, HoldReason, LaneKey
from notifications.sql import daily_caps, dialect
from notifications.sql.dialect import FOR_UPDATE, GREATEST, LEAST, columns, fetch, in_list, run
from notifications.states import Priority

PRIORITIES = ", ".join(map(str, Priority.values))


class LaneState(Struct):
    key: str
    in_flight: int = 0
    turn_at: datetime = LONG_AGO
    failures: int = 0
    breaker_reason: str = field(default="", name="trouble")
    detail: str = ""
    held_until: datetime = LONG_AGO
    limited_until: datetime = LONG_AGO
    version: int = 0
    may_fail_over: bool = field(default=False, name="diverts")
    breaker_opened_at: datetime = field(default=LONG_AGO, name="troubled_at")
    probed_at: datetime = LONG_AGO
    recheck_at: datetime | None = None
    failed_messages: int = 0
    refusals: str = ""
    held_routes: str = ""
    receipt_wait: float = 0
    probe_accepted_at: datetime | None = None

    @property
    def route(self) -> str:
        return LaneKey.parse(self.key).route


class DueLane(LaneState):
    tenant_id: int = 0
    config_id: int | None = None
    tenant_version: int = 0

    def state(self) -> LaneState:
        return LaneState(*(getattr(self, name) for name in LaneState.__struct_fields__))


class LaneChange(Struct):
    key: str
    tenant_id: int
    channel: str
    config_id: int | None
    due_at: datetime | None
    recheck_at: datetime | None
    # Added to the lane's count.
    in_flight: int


class _Time(Struct):
    at: datetime | None


class WindowRow(Struct):
    config_id: int
    grants: str = "[]"


# These conditions leave held lanes out of a claim. `delivery/lanes/holds.py` names the reasons.
_ACTIVE = """FROM notifications_lane l JOIN tenants_tenant t ON t.id = l.tenant_id
    LEFT JOIN channels_app_channelconfig c ON c.id = l.config_id AND c.active
    WHERE l.due_at IS NOT NULL AND NOT t.suspended AND NOT COALESCE(c.paused, false)"""
_HAS_FREE_SLOT = "(c.id IS NULL OR l.in_flight < c.max_in_flight)"
_READY_AT = f"""CASE WHEN l.version = t.version
    THEN {GREATEST}(l.due_at, l.held_until, l.limited_until)
    WHEN l.trouble = '{HoldReason.THROTTLED}' AND c.id IS NOT NULL
    THEN {GREATEST}(l.due_at, l.held_until)
    ELSE l.due_at END"""
_DUE = f"""l.due_at <= %(now)s AND (l.diverts
    OR ({_HAS_FREE_SLOT} AND ({_READY_AT} <= %(now)s OR l.recheck_at <= %(now)s)))"""

# The search starts at the lane's old due time, to skip the index's dead entries.
_EARLIEST = "(SELECT MIN(due_at) FROM ({}) AS firsts)".format(
    " UNION ALL ".join(
        f"""SELECT * FROM (SELECT due_at FROM notifications_delivery WHERE status = 'pending'
        AND priority = {priority} AND lane_id = old.key {{bound}}
        ORDER BY due_at LIMIT 1) AS first"""
        for priority in Priority.values
    )
)


def _without_configs(skip: Collection[int]) -> str:
    return f"AND (c.id IS NULL OR NOT {in_list('c.id', 'skip')})" if skip else ""


def lock_due(channel: str, now: datetime, limit: int, skip: Collection[int]) -> list[DueLane]:
    """Lock the due lanes that have waited longest, except those of the configs in `skip`."""
    sql = f"""SELECT {columns(LaneState, "l.")}, l.tenant_id, l.config_id, t.version {_ACTIVE}
        AND l.channel = %(channel)s AND {_DUE} {daily_caps.under_cap(channel)}
        {_without_configs(skip)} ORDER BY l.turn_at LIMIT %(limit)s {dialect.skip_locked_of("l")}"""
    return fetch(DueLane, sql, prepare=True, channel=channel, now=now, limit=limit, skip=list(skip))


def next_due_at(channel: str, now: datetime, skip: Collection[int]) -> datetime | None:
    sql = f"""SELECT MIN({_READY_AT}) {_ACTIVE} AND l.channel = %(channel)s AND {_HAS_FREE_SLOT}
        {daily_caps.under_cap(channel)} {_without_configs(skip)}"""
    return fetch(_Time, sql, prepare=True, channel=channel, now=now, skip=list(skip))[0].at


def channels_due(by: datetime) -> list[str]:
    sql = f"SELECT DISTINCT l.channel {_ACTIVE} AND {_DUE} {daily_caps.UNDER_CAP}"
    return [channel for (channel,) in run(sql, now=by)]


def save(lanes: list[LaneState]) -> None:
    """Save lanes that this transaction has locked, and find when each is next due."""
    next_due = _EARLIEST.format(bound="AND due_at >= old.due_at")
    dialect.update(Lane, lanes, f"due_at = {next_due}", prepare=True)


def postpone_rechecks(keys: Collection[str], now: datetime) -> None:
    """Leave these held lanes out of claims until another of their deliveries falls due."""
    next_due = _EARLIEST.format(bound="AND due_at > %(now)s")
    sql = f"UPDATE notifications_lane AS old SET recheck_at = {next_due}"
    run(f"{sql} WHERE {in_list('key', 'keys')}", keys=list(keys), now=now)


def apply_changes(changes: Iterable[LaneChange]) -> None:
    """Create and lock lanes, lower their due times, and add to their counts in flight.

    A lane is written even if it already looks due. A running claim may be about to mark it
    empty, and only a write waits for that claim. Otherwise no worker would find the new rows.
    """
    dialect.insert(
        Lane,
        sorted(changes, key=lambda lane: lane.key),
        f"""ON CONFLICT (key) DO UPDATE SET in_flight = old.in_flight + excluded.in_flight,
        {_lower("due_at")}, {_lower("recheck_at")}""",
    )


def _lower(column: str) -> str:
    both = f"old.{column}, excluded.{column}"
    return f"{column} = COALESCE({LEAST}({both}), {both})"


def states(keys: Iterable[str]) -> dict[str, LaneState]:
    sql = f"SELECT {columns(LaneState)} FROM notifications_lane WHERE {in_list('key', 'keys')}"
    return {lane.key: lane for lane in fetch(LaneState, sql, keys=list(keys))}


def repair(after: str, limit: int) -> list[str]:
    """Recompute a batch of lanes from their deliveries, and return their keys."""
    sql = f"""SELECT key FROM notifications_lane WHERE key > %(after)s
        ORDER BY key LIMIT %(limit)s {dialect.SKIP_LOCKED}"""
    keys = [key for (key,) in run(sql, after=after, limit=limit)]
    run(
        f"""UPDATE notifications_lane AS old SET due_at = {_EARLIEST.format(bound="")},
        in_flight = (SELECT COUNT(*) FROM notifications_delivery
            WHERE status = 'sending' AND holds_slot AND lane_id = old.key)
        WHERE {in_list("key", "keys")}""",
        keys=keys,
    )
    return keys


def lock_windows(config_ids: Iterable[int]) -> list[WindowRow]:
    ids = sorted(config_ids)
    dialect.insert(RateLimitWindow, list(map(WindowRow, ids)), "ON CONFLICT DO NOTHING")
    sql = f"""SELECT config_id, grants FROM notifications_allowance
        WHERE {in_list("config_id", "ids")} ORDER BY config_id {FOR_UPDATE}"""
    return fetch(WindowRow, sql, ids=ids)


def in_flight_by_lane(config_ids: Iterable[int]) -> dict[str, int]:
    sql = f"""SELECT key, in_flight FROM notifications_lane
        WHERE {in_list("config_id", "ids")} AND in_flight <> 0"""
    return dict(run(sql, ids=list(config_ids)))
