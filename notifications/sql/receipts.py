"""The row types of receipts, and the SQL that locks the deliveries that they are about."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.sql.dialect import FOR_UPDATE, columns, fetch, in_list, run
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
    error: str
    scope: str
    created_at: datetime
    delivery_id: UUID | None = None
    due_at: datetime | None = None


class ReceiptUpdate(Struct):
    fingerprint: str
    delivery_id: UUID | None
    due_at: datetime | None
    detail: str


class ReportedDelivery(Struct):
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
    cancelling: bool
    # The tenant's version. Null for a status webhook, which causes no further status event.
    version: int | None
    sensitive: bool | None
    # Its lane's circuit breaker waits for its receipt.
    is_probe: bool | None


class StatusUpdate(Struct):
    id: UUID
    status: str
    reason: str
    detail: str
    ended_at: datetime | None


_VERSION = f"""CASE WHEN channel = 'webhook' AND (SELECT entrance FROM notifications_event e
    WHERE e.id = d.event_id) = '{Entrance.STATUS.value}' THEN NULL
    ELSE (SELECT t.version FROM tenants_tenant t WHERE t.id = d.tenant_id) END"""
# A sensitive message has no stored content, so most rows need not read their event.
_SENSITIVE = """CASE WHEN content IS NULL
    THEN (SELECT e.sensitive FROM notifications_event e WHERE e.id = d.event_id) END"""
_IS_PROBE = """(SELECT l.probe_accepted_at <= d.ended_at FROM notifications_lane l
    WHERE l.key = d.lane_id)"""
_REPORTED = (
    columns(ReportedDelivery)
    .replace('"version"', _VERSION)
    .replace('"sensitive"', _SENSITIVE)
    .replace('"is_probe"', _IS_PROBE)
)


def lock_reported(ids: Collection[UUID], provider_ids: Collection[str]) -> list[ReportedDelivery]:
    found = list(ids)
    if provider_ids:
        sql = f"""SELECT id FROM notifications_delivery
            WHERE provider_id IS NOT NULL AND {in_list("provider_id", "names")}"""
        found += [UUID(str(each)) for (each,) in run(sql, prepare=True, names=list(provider_ids))]
    if not found:
        return []
    sql = f"""SELECT {_REPORTED} FROM notifications_delivery d
        WHERE {in_list("id", "ids")} ORDER BY id {FOR_UPDATE}"""
    return fetch(ReportedDelivery, sql, prepare=True, ids=found)


def stored_fingerprints(fingerprints: Collection[str]) -> set[str]:
    sql = f"SELECT fingerprint FROM notifications_receipt WHERE {in_list('fingerprint', 'names')}"
    return {each for (each,) in run(sql, prepare=True, names=list(fingerprints))}
