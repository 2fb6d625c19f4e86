"""Storing events, and taking them for routing."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.sql.dialect import LOCK, LOCK_FREE, among, columns, fetch, fetch_each, run


class EventRow(Struct):
    id: UUID
    tenant_id: int
    entrance: str
    type: str
    source: str
    data: str
    options: str
    message: str
    size: int
    priority: int
    send_at: datetime | None
    sensitive: bool
    created_at: datetime
    erased: bool = False
    status: str = "received"
    reason: str = ""
    decisions: str = "[]"


class KeyRow(Struct):
    tenant_id: int
    key: str
    fingerprint: str
    event_ids: str
    created_at: datetime


class Unrouted(Struct):
    id: UUID
    tenant_id: int
    size: int


class Routed(Struct):
    id: UUID
    status: str
    reason: str
    decisions: str


def tenants_with_unrouted(after: int, limit: int) -> list[int]:
    """One index probe a tenant, however long its backlog."""
    first = """SELECT tenant_id FROM notifications_event
        WHERE status = 'received' AND tenant_id > {} ORDER BY tenant_id LIMIT 1"""
    found = run(
        f"""WITH RECURSIVE waiting(id) AS (
            SELECT ({first.format("%(after)s")})
            UNION ALL SELECT ({first.format("waiting.id")}) FROM waiting WHERE id IS NOT NULL
        ) SELECT id FROM waiting WHERE id IS NOT NULL LIMIT %(limit)s""",
        prepare=True,
        after=after,
        limit=limit,
    )
    return [tenant_id for (tenant_id,) in found]


def lock_unrouted(quotas: dict[int, int]) -> list[Unrouted]:
    return fetch_each(
        Unrouted,
        f"""SELECT {columns(Unrouted)} FROM notifications_event
        WHERE status = 'received' AND tenant_id = {{key}}
        ORDER BY priority, id LIMIT {{quota}} {LOCK_FREE}""",
        quotas,
    )


def lock_if_unrouted(event_id: UUID) -> bool:
    """Waits for a router that has the event in hand."""
    sql = f"SELECT status FROM notifications_event WHERE id = %(id)s {LOCK}"
    return run(sql, id=event_id) == [("received",)]


def load(ids: Iterable[UUID], *, options: bool) -> dict[UUID, EventRow]:
    """Sending has no use for the options, which may list a thousand people, or the decisions."""
    names = columns(EventRow)
    if not options:
        names = names.replace('"options"', "'{}'").replace('"decisions"', "'[]'")
    sql = f"SELECT {names} FROM notifications_event WHERE {among('id', 'ids')}"
    return {row.id: row for row in fetch(EventRow, sql, ids=list(ids))}


def versions(tenant_ids: Iterable[int]) -> dict[int, int]:
    sql = f"SELECT id, version FROM tenants_tenant WHERE {among('id', 'ids')}"
    return dict(run(sql, ids=list(tenant_ids)))
