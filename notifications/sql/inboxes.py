"""SQL for inboxes. Every change first takes sequence numbers from the tenant's `Feed`."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.models import Inbox, Notification
from notifications.models.notifications import InboxState
from notifications.sql import dialect
from notifications.sql.dialect import FOR_UPDATE, fetch, in_list, run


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


class ItemState(Struct):
    id: UUID
    inbox_id: int | None
    inbox_state: str | None


class ArrivalRow(ItemState):
    inbox_delivery_id: UUID
    arrival: int
    arrived_at: datetime


class InboxChange(Struct):
    recipient_id: int
    unread_count: int = 0
    changed: int = 0


def reserve_feed_positions(tenant_id: int, count: int) -> range:
    """Reserves the next feed numbers. Locks the tenant's feed until the transaction ends."""
    sql = """INSERT INTO notifications_feed AS old (tenant_id, head) VALUES (%(tenant)s, %(count)s)
        ON CONFLICT (tenant_id) DO UPDATE SET head = old.head + excluded.head RETURNING head"""
    head = run(sql, tenant=tenant_id, count=count)[0][0]
    return range(head - count + 1, head + 1)


def heads(tenant_ids: Iterable[int]) -> dict[int, tuple[int, int]]:
    """Returns each tenant's version and latest feed number, from one snapshot."""
    sql = f"""SELECT t.id, t.version, COALESCE(f.head, 0) FROM tenants_tenant t
        LEFT JOIN notifications_feed f ON f.tenant_id = t.id WHERE {in_list("t.id", "ids")}"""
    return {row[0]: row[1:] for row in run(sql, ids=list(tenant_ids))}


def inbox_ids(tenant_id: int, keys: Iterable[str]) -> dict[str, int]:
    sql = f"""SELECT key, id FROM notifications_recipient
        WHERE tenant_id = %(tenant)s AND {in_list("key", "keys")}"""
    return dict(run(sql, tenant=tenant_id, keys=list(keys)))


def changed_after(tenant_id: int, keys: Iterable[str], number: int) -> list[InboxRow]:
    sql = f"""SELECT r.id, r.key, i.unread_count, i.marked FROM notifications_recipient r
        JOIN notifications_inbox i ON i.recipient_id = r.id
        WHERE r.tenant_id = %(tenant)s AND {in_list("r.key", "keys")} AND i.changed > %(number)s"""
    return fetch(InboxRow, sql, tenant=tenant_id, keys=list(keys), number=number)


def lock_item_states(ids: Iterable[UUID]) -> dict[UUID, ItemState]:
    sql = f"""SELECT id, inbox_id, inbox_state FROM notifications_notification
        WHERE {in_list("id", "ids")} ORDER BY id {FOR_UPDATE}"""
    return {row.id: row for row in fetch(ItemState, sql, ids=list(ids))}


def save_arrivals(rows: Sequence[ArrivalRow], changes: Sequence[InboxChange]) -> None:
    dialect.update(Notification, rows, "read_at = NULL")
    conflict = """ON CONFLICT (recipient_id) DO UPDATE
        SET unread_count = old.unread_count + excluded.unread_count, changed = excluded.changed"""
    dialect.insert(Inbox, changes, conflict)


def _items_query(conditions: Sequence[str], order: str, limit: str = "%(limit)s") -> str:
    """Builds a query that merges one short index scan per condition, and joins only those rows."""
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


def newest_items(
    inbox_id: int, states: Iterable[InboxState], category: str, before: int, limit: int
) -> list[Item]:
    condition = "inbox_id = %(inbox)s AND arrival < %(before)s"
    conditions, spellings = _in_states(states, condition), {}
    if category:
        spellings = {f"category{n}": name for n, name in enumerate(_spellings(inbox_id, category))}
        # The last part repeats the index's own condition, which SQLite needs to see.
        conditions = [
            f"{each} AND category = %({parameter})s AND category > ''"
            for each in conditions
            for parameter in spellings
        ]
    if not conditions:
        return []
    sql = _items_query(conditions, "DESC")
    return fetch(Item, sql, inbox=inbox_id, before=before, limit=limit, **spellings)


def _spellings(inbox_id: int, category: str) -> list[str]:
    """Returns the inbox's spellings of a category. It reads one index entry for each category."""
    # SQLite seeks by the first bound only. The second repeats the index's condition.
    following = """SELECT category FROM notifications_notification
        WHERE inbox_id = %(inbox)s AND category > {} AND category > '' ORDER BY category LIMIT 1"""
    sql = f"""WITH RECURSIVE used(name) AS (
            SELECT ({following.format("''")})
            UNION ALL SELECT ({following.format("used.name")}) FROM used WHERE name IS NOT NULL
        ) SELECT name FROM used WHERE name IS NOT NULL"""
    folded = category.casefold()
    return [name for (name,) in run(sql, inbox=inbox_id) if name.casefold() == folded]


_BETWEEN = "arrival > %(after)s AND arrival <= %(until)s"


def arrivals_in_inboxes(ids: Iterable[int], after: int, until: int, limit_each: int) -> list[Item]:
    conditions = _in_states(InboxState, f"inbox_id = {{key}} AND {_BETWEEN}")
    sql = _items_query(conditions, "ASC", "{quota}")
    return dialect.fetch_each(Item, sql, dict.fromkeys(ids, limit_each), after=after, until=until)


def arrivals_in_tenant(tenant_id: int, after: int, until: int, limit: int) -> list[Item]:
    sql = _items_query([f"tenant_id = %(tenant)s AND {_BETWEEN}"], "ASC")
    return fetch(Item, sql, tenant=tenant_id, after=after, until=until, limit=limit)
