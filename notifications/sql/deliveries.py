"""Creating, claiming and settling deliveries."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.sql.dialect import LOCK, LOCK_FREE, among, columns, fetch, fetch_each, run
from notifications.sql.lanes import PRIORITIES
from notifications.states import Priority


class NotificationRow(Struct):
    id: UUID
    tenant_id: int
    event_id: UUID
    rule: str
    audience: str
    recipient: str | None
    category: str
    created_at: datetime


class _Delivery(Struct):
    id: UUID
    tenant_id: int
    event_id: UUID
    notification_id: UUID
    recipient: str | None
    person: str
    channel: str
    address: str
    step: str
    size: int
    lane_id: str
    config: str
    pinned: bool
    priority: int
    due_at: datetime
    expires_at: datetime | None


class NewDelivery(_Delivery):
    created_at: datetime
    status: str = "pending"
    reason: str = ""
    detail: str = ""
    ended_at: datetime | None = None
    digest_key: str | None = None


class Claimed(_Delivery):
    attempt_count: int
    spent: int
    reason: str
    detail: str
    claim: int | None
    holds_slot: bool


class Held(Struct):
    id: UUID
    claim: int | None
    cancelling: bool


class Settled(Struct):
    id: UUID
    status: str
    reason: str
    detail: str
    address: str
    lane_id: str
    config: str
    pinned: bool
    due_at: datetime
    attempt_count: int
    spent: int
    ended_at: datetime | None


class Rendered(Settled):
    content: str | None
    provider_id: str | None


class AttemptRow(Struct):
    tenant_id: int
    delivery_id: UUID
    number: int
    config: str
    provider: str
    shared: bool
    outcome: str
    detail: str
    request: str
    reply: str
    started_at: datetime
    seconds: float


IN_TURN = "ORDER BY priority, due_at"
URGENT = f"AND priority = {Priority.URGENT.value} ORDER BY due_at"
UNPINNED = f"AND NOT pinned {IN_TURN}"
# A probe asks about the provider, so it avoids messages that may themselves be at fault.
FRESHEST = f"""AND id IN (SELECT id FROM notifications_delivery WHERE status = 'pending'
    AND priority IN ({PRIORITIES}) AND lane_id = {{key}} AND due_at <= %(now)s {IN_TURN} LIMIT 5000)
    ORDER BY attempt_count, priority, id"""


def lock_due(quotas: dict[str, int], now: datetime, choice: str) -> list[Claimed]:
    return fetch_each(
        Claimed,
        f"""SELECT {columns(Claimed)} FROM notifications_delivery
        WHERE status = 'pending' AND priority IN ({PRIORITIES}) AND lane_id = {{key}}
        AND due_at >= (SELECT due_at FROM notifications_lane WHERE key = {{key}})
        AND due_at <= %(now)s {choice} LIMIT {{quota}} {LOCK_FREE}""",
        quotas,
        now=now,
    )


def lease(rows: list[Claimed], claim: int, until: datetime) -> None:
    run(
        f"""UPDATE notifications_delivery SET status = 'sending', claim = %(claim)s,
        lease_until = %(until)s, digest_key = NULL, holds_slot = {among("id", "slots")}
        WHERE {among("id", "ids")}""",
        ids=[row.id for row in rows],
        slots=[row.id for row in rows if row.holds_slot],
        claim=claim,
        until=until,
    )


def renew(ids: list[UUID], until: datetime) -> None:
    sql = f"UPDATE notifications_delivery SET lease_until = %(until)s WHERE {among('id', 'ids')}"
    run(sql, ids=ids, until=until)


def lock_claimed(rows: Iterable[Claimed]) -> dict[UUID, Held]:
    """Those of the rows that are still under the claim that they were read with."""
    claims = {(row.id, row.claim) for row in rows}
    sql = f"""SELECT {columns(Held)} FROM notifications_delivery
        WHERE {among("id", "ids")} ORDER BY id {LOCK}"""
    found = fetch(Held, sql, ids=[row_id for row_id, _ in claims])
    return {held.id: held for held in found if (held.id, held.claim) in claims}


def lock_abandoned(now: datetime, limit: int) -> list[Claimed]:
    sql = f"""SELECT {columns(Claimed)} FROM notifications_delivery
        WHERE status = 'sending' AND lease_until < %(now)s LIMIT %(limit)s {LOCK_FREE}"""
    return fetch(Claimed, sql, now=now, limit=limit)
