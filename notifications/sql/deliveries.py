"""The row types of deliveries, and the SQL that claims and leases them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Struct

from notifications.models.fields import new_id
from notifications.sql.dialect import (
    FOR_UPDATE,
    SKIP_LOCKED,
    columns,
    fetch,
    fetch_each,
    in_list,
    run,
)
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


class SkippedRow(Struct):
    tenant_id: int
    event_id: UUID
    rule: str
    reason: str
    recipient: str | None = None
    email: str | None = None
    phone: str | None = None
    topic: str | None = None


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
    upload_id: UUID | None = None


class ClaimedDelivery(_Delivery):
    attempt_count: int
    spent: int
    reason: str
    detail: str
    claim: int | None
    holds_slot: bool

    def copy_as_new(self, now: datetime, **changes: Any) -> NewDelivery:
        values = {name: getattr(self, name) for name in _Delivery.__struct_fields__}
        values.update(id=new_id(), created_at=now, **changes)
        return NewDelivery(**values)


class ClaimState(Struct):
    id: UUID
    claim: int | None
    cancelling: bool
    # If it is cancelling: the cancel's reason and detail.
    reason: str
    detail: str


class DeliveryUpdate(Struct):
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


class DeliveryUpdateWithContent(DeliveryUpdate):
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


# Which of a lane's due rows a claim takes, and in what order.
BY_PRIORITY = "ORDER BY priority, due_at"
ONLY_URGENT = f"AND priority = {Priority.URGENT.value} ORDER BY due_at"
ONLY_UNPINNED = f"AND NOT pinned {BY_PRIORITY}"


def _fewest_attempts(direction: str) -> str:
    """Order the rows at one end of the queue by their attempts, as failed ones may be the cause."""
    ends = " UNION ALL ".join(
        f"""SELECT id FROM (SELECT id FROM notifications_delivery WHERE status = 'pending'
        AND priority = {priority} AND lane_id = {{key}} AND due_at <= %(now)s
        ORDER BY due_at {direction} LIMIT 2000) AS ends"""
        for priority in Priority.values
    )
    order = f"attempt_count, priority, due_at {direction}, id {direction}"
    return f"AND id IN ({ends}) ORDER BY {order}"


NEWEST_PROBE, OLDEST_PROBE = _fewest_attempts("DESC"), _fewest_attempts("ASC")
FIRST_ATTEMPTS = f"AND attempt_count = 0 {NEWEST_PROBE}"


def lock_due(quotas: dict[str, int], now: datetime, order: str) -> list[ClaimedDelivery]:
    return fetch_each(
        ClaimedDelivery,
        f"""SELECT {columns(ClaimedDelivery)} FROM notifications_delivery
        WHERE status = 'pending' AND priority IN ({PRIORITIES}) AND lane_id = {{key}}
        AND due_at >= (SELECT due_at FROM notifications_lane WHERE key = {{key}})
        AND due_at <= %(now)s {order} LIMIT {{quota}} {SKIP_LOCKED}""",
        quotas,
        now=now,
    )


def lease(rows: list[ClaimedDelivery], claim: int, until: datetime) -> None:
    run(
        f"""UPDATE notifications_delivery SET status = 'sending', claim = %(claim)s,
        lease_until = %(until)s, digest_key = NULL, holds_slot = {in_list("id", "slots")}
        WHERE {in_list("id", "ids")}""",
        ids=[row.id for row in rows],
        slots=[row.id for row in rows if row.holds_slot],
        claim=claim,
        until=until,
    )


def renew(ids: list[UUID], until: datetime) -> None:
    sql = f"UPDATE notifications_delivery SET lease_until = %(until)s WHERE {in_list('id', 'ids')}"
    run(sql, ids=ids, until=until)


def lock_claimed(rows: Iterable[ClaimedDelivery]) -> dict[UUID, ClaimState]:
    """Lock the rows, and return those whose claim has not been taken over."""
    claims = {(row.id, row.claim) for row in rows}
    sql = f"""SELECT {columns(ClaimState)} FROM notifications_delivery
        WHERE {in_list("id", "ids")} ORDER BY id {FOR_UPDATE}"""
    found = fetch(ClaimState, sql, ids=[row_id for row_id, _ in claims])
    return {state.id: state for state in found if (state.id, state.claim) in claims}


def lock(ids: Iterable[UUID]) -> None:
    sql = f"SELECT id FROM notifications_delivery WHERE {in_list('id', 'ids')}"
    run(f"{sql} ORDER BY id {FOR_UPDATE}", ids=list(ids))


def load_claimed(ids: list[UUID]) -> list[ClaimedDelivery]:
    sql = f"""SELECT {columns(ClaimedDelivery)} FROM notifications_delivery
        WHERE {in_list("id", "ids")}"""
    return fetch(ClaimedDelivery, sql, ids=ids)
