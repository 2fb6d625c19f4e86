"""Reading and changing inboxes. Every change first takes its numbers from the tenant's feed."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.models import Inbox, Notification
from notifications.models.notifications import InboxState
from notifications.sql import dialect
from notifications.sql.dialect import LOCK, among, fetch, run


class Item(Struct):
    id: UUID
    inbox_id: int
    recipient: str
    arrival: int
    state: str
    category: str
    arrived_at: datetime
    read_at: datetime | None
    event_id: UUID
    type: str | None
    source: str | None
    content: str | None


class InboxRow(Struct):
    id: int
    recipient: str
    unread_count: int
    marked: int


class Placed(Struct):
    id: UUID
    inbox_id: int | None
    inbox_state: str | None


class Arrived(Placed):
    inbox_delivery_id: UUID
    arrival: int
    arrived_at: datetime


class Gain(Struct):
    recipient_id: int
    unread_count: int = 0
    changed: int = 0


def take_numbers(tenant_id: int, count: int) -> range:
    """Holds the tenant's feed until the transaction ends."""
    sql = """INSERT INTO notifications_feed AS old (tenant_id, head) VALUES (%(tenant)s, %(count)s)
        ON CONFLICT (tenant_id) DO UPDATE SET head = old.head + excluded.head RETURNING head"""
    head = run(sql, tenant=tenant_id, count=count)[0][0]
    return range(head - count + 1, head + 1)


def heads(tenant_ids: Iterable[int]) -> dict[int, tuple[int, int]]:
    """Each tenant's version and the head of its feed, as of one instant."""
    sql = f"""SELECT t.id, t.version, COALESCE(f.head, 0) FROM tenants_tenant t
        LEFT JOIN notifications_feed f ON f.tenant_id = t.id WHERE {among("t.id", "ids")}"""
    return {row[0]: row[1:] for row in run(sql, ids=list(tenant_ids))}


def inbox_ids(tenant_id: int, keys: Iterable[str]) -> dict[str, int]:
    sql = f"""SELECT key, id FROM notifications_recipient
        WHERE tenant_id = %(tenant)s AND {among("key", "keys")}"""
    return dict(run(sql, tenant=tenant_id, keys=list(keys)))


def changed_after(tenant_id: int, keys: Iterable[str], number: int) -> list[InboxRow]:
    sql = f"""SELECT r.id, r.key, i.unread_count, i.marked FROM notifications_recipient r
        JOIN notifications_inbox i ON i.recipient_id = r.id
        WHERE r.tenant_id = %(tenant)s AND {among("r.key", "keys")} AND i.changed > %(number)s"""
    return fetch(InboxRow, sql, tenant=tenant_id, keys=list(keys), number=number)


def lock_placed(ids: Iterable[UUID]) -> dict[UUID, Placed]:
    sql = f"""SELECT id, inbox_id, inbox_state FROM notifications_notification
        WHERE {among("id", "ids")} ORDER BY id {LOCK}"""
    return {row.id: row for row in fetch(Placed, sql, ids=list(ids))}


def place(rows: Sequence[Arrived], gains: Sequence[Gain]) -> None:
    dialect.update(Notification, rows, "read_at = NULL")
    conflict = """ON CONFLICT (recipient_id) DO UPDATE
        SET unread_count = old.unread_count + excluded.unread_count, changed = excluded.changed"""
    dialect.insert(Inbox, gains, conflict)


def _items(conditions: Sequence[str], order: str, limit: str = "%(limit)s") -> str:
    """One short read of an index for each condition, merged; only those rows are joined."""
    first = f"ORDER BY arrival {order} LIMIT {limit}"
    reads = " UNION ALL ".join(
        f"""SELECT * FROM (SELECT id, inbox_id, recipient, arrival, inbox_state, category,
            arrived_at, read_at, event_id, inbox_delivery_id
            FROM notifications_notification WHERE {condition} {first}) one"""
        for condition in conditions
    )
    return f"""SELECT n.id, n.inbox_id, n.recipient, n.arrival, n.inbox_state, n.category,
            n.arrived_at, n.read_at, n.event_id,
            (SELECT type FROM notifications_event WHERE id = n.event_id) AS type,
            (SELECT source FROM notifications_event WHERE id = n.event_id) AS source,
            (SELECT content FROM notifications_delivery WHERE id = n.inbox_delivery_id) AS content
        FROM (SELECT * FROM ({reads}) merged {first}) n ORDER BY n.arrival {order}"""


def _in_states(states: Iterable[InboxState], condition: str) -> list[str]:
    return [f"inbox_state = '{state.value}' AND {condition}" for state in states]


def newest(
    inbox_id: int, states: Iterable[InboxState], category: str, before: int, limit: int
) -> list[Item]:
    condition = "inbox_id = %(inbox)s AND arrival < %(before)s"
    if category:
        # The second half repeats the index's own condition, which SQLite needs to see.
        condition += " AND category = %(category)s AND category > ''"
    sql = _items(_in_states(states, condition), "DESC")
    return fetch(Item, sql, inbox=inbox_id, category=category, before=before, limit=limit)


_BETWEEN = "arrival > %(after)s AND arrival <= %(until)s"


def arrivals_in_inboxes(ids: Iterable[int], after: int, until: int, each: int) -> list[Item]:
    sql = _items(_in_states(InboxState, f"inbox_id = {{key}} AND {_BETWEEN}"), "ASC", "{quota}")
    return dialect.fetch_each(Item, sql, dict.fromkeys(ids, each), after=after, until=until)


def arrivals_in_tenant(tenant_id: int, after: int, until: int, limit: int) -> list[Item]:
    sql = _items([f"tenant_id = %(tenant)s AND {_BETWEEN}"], "ASC")
    return fetch(Item, sql, tenant=tenant_id, after=after, until=until, limit=limit)
