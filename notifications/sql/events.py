"""SQL that loads events, and locks them for routing."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.sql.dialect import (
    FOR_UPDATE,
    SKIP_LOCKED,
    columns,
    fetch,
    fetch_each,
    in_list,
    run,
)
from notifications.states import Priority, RoutingPriority


class EventRow(Struct):
    id: UUID
    tenant_id: int
    entrance: str
    type: str
    source: str
    data: str
    options: str
    size: int
    created_at: datetime
    message: str = "{}"
    priority: int = Priority.NORMAL.value
    send_at: datetime | None = None
    sensitive: bool = False
    erased: bool = False
    status: str = "received"
    reason: str = ""
    decisions: str = "[]"
    routing_priority: int = RoutingPriority.NORMAL.value
    upload_id: UUID | None = None


class AttachmentRow(Struct):
    event_id: UUID
    filename: str
    content_type: str
    content: bytes
    content_id: str = ""


class IdempotencyKeyRow(Struct):
    tenant_id: int
    key: str
    fingerprint: str
    event_ids: str
    created_at: datetime


class UnroutedEvent(Struct):
    id: UUID
    tenant_id: int
    size: int


class RoutingResult(Struct):
    id: UUID
    status: str
    reason: str
    decisions: str


def tenants_with_unrouted(after: int, limit: int) -> list[int]:
    """Find tenants with unrouted events, by one index probe each, however long their backlogs."""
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


def lock_unrouted(quotas: dict[int, int]) -> list[UnroutedEvent]:
    return fetch_each(
        UnroutedEvent,
        f"""SELECT {columns(UnroutedEvent)} FROM notifications_event
        WHERE status = 'received' AND tenant_id = {{key}}
        ORDER BY routing_priority, id LIMIT {{quota}} {SKIP_LOCKED}""",
        quotas,
    )


def lock_if_unrouted(event_id: UUID) -> bool:
    """Lock the event, waiting for a router that holds it. Returns whether it is still unrouted."""
    sql = f"SELECT status FROM notifications_event WHERE id = %(id)s {FOR_UPDATE}"
    return run(sql, id=event_id) == [("received",)]


def load(ids: Iterable[UUID], *, options: bool) -> dict[UUID, EventRow]:
    """With options=False, skips the options and the decisions, which are large and not sent."""
    names = columns(EventRow)
    if not options:
        names = names.replace('"options"', "'{}'").replace('"decisions"', "'[]'")
    sql = f"SELECT {names} FROM notifications_event WHERE {in_list('id', 'ids')}"
    return {row.id: row for row in fetch(EventRow, sql, ids=list(ids))}


def attachments(event_ids: Iterable[UUID]) -> list[AttachmentRow]:
    """Each event's, in the order in which they were given."""
    sql = f"""SELECT {columns(AttachmentRow)} FROM notifications_attachment
        WHERE {in_list("event_id", "ids")} ORDER BY event_id, id"""
    return fetch(AttachmentRow, sql, ids=list(event_ids))


def tenant_versions(tenant_ids: Iterable[int]) -> dict[int, int]:
    sql = f"SELECT id, version FROM tenants_tenant WHERE {in_list('id', 'ids')}"
    return dict(run(sql, ids=list(tenant_ids)))
