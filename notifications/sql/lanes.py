"""Lanes: which are due, and keeping their due times and counts true.

Lock order everywhere: events, then deliveries, then lanes by key. A claim takes lanes first,
but skips whatever is locked, so it never waits in the wrong order.
"""

from collections.abc import Collection, Iterable
from datetime import datetime

from msgspec import Struct

from notifications.models import Allowance, Lane
from notifications.sql import caps, dialect
from notifications.sql.dialect import GREATEST, LEAST, LOCK, among, columns, fetch, run
from notifications.states import Priority

PRIORITIES = ", ".join(map(str, Priority.values))


class LaneState(Struct):
    key: str
    in_flight: int
    turn_at: datetime
    failures: int
    trouble: str
    detail: str
    held_until: datetime
    limited_until: datetime
    version: int
    diverts: bool
    troubled_at: datetime


class DueLane(LaneState):
    tenant_id: int
    config_id: int | None
    tenant_version: int

    def state(self) -> LaneState:
        return LaneState(*(getattr(self, name) for name in LaneState.__struct_fields__))


class Touch(Struct):
    key: str
    tenant_id: int
    channel: str
    config_id: int | None
    due_at: datetime | None = None
    in_flight: int = 0


class Moment(Struct):
    at: datetime | None


class Grants(Struct):
    config_id: int
    grants: str = "[]"


_LIVE = """FROM notifications_lane l JOIN tenants_tenant t ON t.id = l.tenant_id
    LEFT JOIN channels_app_channelconfig c ON c.id = l.config_id AND c.active
    WHERE l.due_at IS NOT NULL AND NOT t.suspended AND NOT COALESCE(c.paused, false)"""
# Their lanes keep their places at the front, and so would fill every claim.
_FULL_SHARED = """SELECT s.id FROM channels_app_channelconfig s WHERE s.tenant_id IS NULL
    AND s.max_in_flight <= (SELECT SUM(in_flight) FROM notifications_lane WHERE config_id = s.id)"""
_HAS_ROOM = f"""(c.id IS NULL OR (l.in_flight < c.max_in_flight
    AND (c.tenant_id IS NOT NULL OR c.id NOT IN ({_FULL_SHARED}))))"""
_OPENS_AT = f"""CASE WHEN l.version = t.version
    THEN {GREATEST}(l.due_at, l.held_until, l.limited_until) ELSE l.due_at END"""
_DUE = f"(({_HAS_ROOM} AND {_OPENS_AT} <= %(now)s) OR (l.diverts AND l.due_at <= %(now)s))"

# The lane's old due time bounds the search, which spares it the index's dead entries.
_EARLIEST = "(SELECT MIN(due_at) FROM ({}) AS firsts)".format(
    " UNION ALL ".join(
        f"""SELECT * FROM (SELECT due_at FROM notifications_delivery WHERE status = 'pending'
        AND priority = {priority} AND lane_id = old.key {{bound}}
        ORDER BY due_at LIMIT 1) AS first"""
        for priority in Priority.values
    )
)


def lock_due(channel: str, now: datetime, limit: int, passed: Collection[int]) -> list[DueLane]:
    """Lanes that can start something now, those that have waited longest first.

    Those of the `passed` configs are left out.
    """
    others = f"AND (c.id IS NULL OR NOT {among('c.id', 'passed')})" if passed else ""
    sql = f"""SELECT {columns(LaneState, "l.")}, l.tenant_id, l.config_id, t.version {_LIVE}
        AND l.channel = %(channel)s AND {_DUE} {caps.unheld(channel)} {others}
        ORDER BY l.turn_at LIMIT %(limit)s {dialect.lock_free_of("l")}"""
    return fetch(
        DueLane, sql, prepare=True, channel=channel, now=now, limit=limit, passed=list(passed)
    )


def next_opening(channel: str, now: datetime) -> datetime | None:
    sql = f"""SELECT MIN({_OPENS_AT}) {_LIVE}
        AND l.channel = %(channel)s AND {_HAS_ROOM} {caps.unheld(channel)}"""
    return fetch(Moment, sql, prepare=True, channel=channel, now=now)[0].at


def channels_due(by: datetime) -> list[str]:
    sql = f"SELECT DISTINCT l.channel {_LIVE} AND {_DUE} {caps.UNHELD}"
    return [channel for (channel,) in run(sql, now=by)]


def end_turn(lanes: list[LaneState]) -> None:
    """Save lanes that this transaction has locked, and find when each is next due."""
    dialect.update(
        Lane, lanes, "due_at = " + _EARLIEST.format(bound="AND due_at >= old.due_at"), prepare=True
    )


def touch(touches: Iterable[Touch]) -> None:
    """Create and lock lanes, lower their due times, and add to their counts in flight.

    The write is unconditional. One that skipped a lane which already looked due would not wait
    for a claim that is about to find it empty, and the new rows would be stranded.
    """
    dialect.insert(
        Lane,
        sorted(touches, key=lambda lane: lane.key),
        f"""ON CONFLICT (key) DO UPDATE SET in_flight = old.in_flight + excluded.in_flight,
        due_at = COALESCE({LEAST}(old.due_at, excluded.due_at), old.due_at, excluded.due_at)""",
    )


def states(keys: Iterable[str]) -> dict[str, LaneState]:
    sql = f"SELECT {columns(LaneState)} FROM notifications_lane WHERE {among('key', 'keys')}"
    return {lane.key: lane for lane in fetch(LaneState, sql, keys=list(keys))}


def repair(after: str, limit: int) -> list[str]:
    """Recompute some lanes from their deliveries; answer their keys."""
    sql = f"""SELECT key FROM notifications_lane WHERE key > %(after)s
        ORDER BY key LIMIT %(limit)s {dialect.LOCK_FREE}"""
    keys = [key for (key,) in run(sql, after=after, limit=limit)]
    run(
        f"""UPDATE notifications_lane AS old SET due_at = {_EARLIEST.format(bound="")},
        in_flight = (SELECT COUNT(*) FROM notifications_delivery
            WHERE status = 'sending' AND holds_slot AND lane_id = old.key)
        WHERE {among("key", "keys")}""",
        keys=keys,
    )
    return keys


def lock_allowances(config_ids: Iterable[int]) -> list[Grants]:
    ids = sorted(config_ids)
    dialect.insert(Allowance, [Grants(config_id) for config_id in ids], "ON CONFLICT DO NOTHING")
    sql = f"""SELECT config_id, grants FROM notifications_allowance
        WHERE {among("config_id", "ids")} ORDER BY config_id {LOCK}"""
    return fetch(Grants, sql, ids=ids)


def in_flight_through(config_ids: Iterable[int]) -> dict[int, int]:
    sql = f"""SELECT config_id, SUM(in_flight) FROM notifications_lane
        WHERE {among("config_id", "ids")} GROUP BY config_id"""
    return dict(run(sql, ids=list(config_ids)))
