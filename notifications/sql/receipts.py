"""Storing receipts, and finding the deliveries that they are about."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.sql.dialect import LOCK, LOCK_FREE, among, columns, fetch, run
from notifications.states import Entrance


class ReceiptRow(Struct):
    config_id: int | None
    provider_id: str
    named_id: UUID | None
    fingerprint: str
    status: str
    address: str
    detail: str
    suppress: str
    created_at: datetime
    delivery_id: UUID | None = None
    due_at: datetime | None = None


class Placed(Struct):
    fingerprint: str
    delivery_id: UUID | None
    due_at: datetime | None
    detail: str


class Reported(Struct):
    id: UUID
    tenant_id: int
    event_id: UUID
    recipient: str | None
    channel: str
    address: str
    lane_id: str
    provider_id: str | None
    spent: int
    due_at: datetime
    status: str
    reason: str
    detail: str
    ended_at: datetime | None
    # Its tenant's; null if the delivery is itself a status webhook, which causes no further one.
    version: int | None
    sensitive: bool | None


class Raised(Struct):
    id: UUID
    status: str
    reason: str
    detail: str
    ended_at: datetime | None


_VERSION = f"""CASE WHEN channel = 'webhook' AND (SELECT entrance FROM notifications_event e
    WHERE e.id = d.event_id) = '{Entrance.STATUS.value}' THEN NULL
    ELSE (SELECT t.version FROM tenants_tenant t WHERE t.id = d.tenant_id) END"""
# A sensitive message has no stored content, so most rows need no look at their event.
_SENSITIVE = """CASE WHEN content IS NULL
    THEN (SELECT e.sensitive FROM notifications_event e WHERE e.id = d.event_id) END"""
_REPORTED = columns(Reported).replace('"version"', _VERSION).replace('"sensitive"', _SENSITIVE)


def lock_reported(ids: Collection[UUID], provider_ids: Collection[str]) -> list[Reported]:
    found = list(ids)
    if provider_ids:
        sql = f"""SELECT id FROM notifications_delivery
            WHERE provider_id IS NOT NULL AND {among("provider_id", "names")}"""
        found += [UUID(str(each)) for (each,) in run(sql, prepare=True, names=list(provider_ids))]
    if not found:
        return []
    sql = f"""SELECT {_REPORTED} FROM notifications_delivery d
        WHERE {among("id", "ids")} ORDER BY id {LOCK}"""
    return fetch(Reported, sql, prepare=True, ids=found)


def known(fingerprints: Collection[str]) -> set[str]:
    sql = f"SELECT fingerprint FROM notifications_receipt WHERE {among('fingerprint', 'names')}"
    return {each for (each,) in run(sql, prepare=True, names=list(fingerprints))}


def lock_due(now: datetime, limit: int) -> list[ReceiptRow]:
    sql = f"""SELECT {columns(ReceiptRow)} FROM notifications_receipt
        WHERE due_at <= %(now)s ORDER BY due_at, id LIMIT %(limit)s {LOCK_FREE}"""
    return fetch(ReceiptRow, sql, now=now, limit=limit)
