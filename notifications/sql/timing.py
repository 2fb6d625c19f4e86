"""Digests, throttles, and what became of a notification's earlier steps."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.models import Delivery, Tally
from notifications.sql.deliveries import NewDelivery
from notifications.sql.dialect import LOCK_FREE, among, columns, fetch, insert, run


class EntryRow(Struct):
    id: UUID
    tenant_id: int
    event_id: UUID
    notification_id: UUID
    step_index: int
    joins_at: datetime
    expires_at: datetime | None
    delivery_id: UUID | None = None
    draft: str = ""


class Joined(Struct):
    id: UUID
    delivery_id: UUID | None
    draft: str = ""


class OpenDigest(Struct):
    digest_key: str
    id: UUID


class Gathered(Struct):
    event_id: UUID
    notification_id: UUID
    size: int
    total: int


class Earlier(Struct):
    step: str | None
    step_index: int | None
    status: str | None
    read_at: datetime | None


class TallyRow(Struct):
    key: str
    expires_at: datetime
    passed: str = "[]"


def open_digests(drafts: dict[str, NewDelivery]) -> dict[str, UUID]:
    """Lock the open digest of each key, opening it from its draft if there is none."""
    is_open = "digest_key IS NOT NULL AND status = 'pending'"
    conflict = f"ON CONFLICT (digest_key) WHERE {is_open} DO UPDATE SET size = old.size"
    insert(Delivery, [drafts[key] for key in sorted(drafts)], conflict)
    sql = f"""SELECT digest_key, id FROM notifications_delivery
        WHERE {is_open} AND {among("digest_key", "keys")}"""
    return {row.digest_key: row.id for row in fetch(OpenDigest, sql, keys=list(drafts))}


def lock_unjoined(now: datetime, limit: int) -> list[EntryRow]:
    sql = f"""SELECT {columns(EntryRow)} FROM notifications_digestentry
        WHERE delivery_id IS NULL AND joins_at <= %(now)s
        ORDER BY joins_at, id LIMIT %(limit)s {LOCK_FREE}"""
    return fetch(EntryRow, sql, now=now, limit=limit)


def gathered(delivery_id: UUID, now: datetime, limit: int) -> list[Gathered]:
    """A digest's first entries, less those that are cancelled, erased or expired."""
    sql = """SELECT x.event_id, x.notification_id, e.size, COUNT(*) OVER ()
        FROM notifications_digestentry x JOIN notifications_event e ON e.id = x.event_id
        WHERE x.delivery_id = %(id)s AND NOT x.cancelled AND NOT e.erased
        AND (x.expires_at IS NULL OR x.expires_at > %(now)s)
        ORDER BY x.event_id LIMIT %(limit)s"""
    return fetch(Gathered, sql, id=delivery_id, now=now, limit=limit)


def steps_of(event_id: UUID, notification_ids: list[UUID]) -> list[Earlier]:
    """Every delivery of these notifications, digests included."""
    theirs = f"x.event_id = %(event)s AND {among('x.notification_id', 'ids')}"
    return fetch(
        Earlier,
        f"""SELECT x.step, NULL, x.status, n.read_at FROM notifications_delivery x
        JOIN notifications_notification n ON n.id = x.notification_id WHERE {theirs}
        UNION ALL SELECT NULL, x.step_index, d.status, n.read_at FROM notifications_digestentry x
        LEFT JOIN notifications_delivery d ON d.id = x.delivery_id
        LEFT JOIN notifications_notification n ON n.id = d.notification_id
        WHERE {theirs} AND NOT x.cancelled""",
        event=event_id,
        ids=notification_ids,
    )


def lock_tally(key: str, expires_at: datetime) -> str:
    conflict = "ON CONFLICT (key) DO UPDATE SET expires_at = excluded.expires_at"
    insert(Tally, [TallyRow(key, expires_at)], conflict)
    passed: str = run("SELECT passed FROM notifications_tally WHERE key = %(key)s", key=key)[0][0]
    return passed
