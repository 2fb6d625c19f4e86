"""SQL for digests, throttles, and the state of a notification's earlier steps."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from notifications.models import Delivery, StepThrottle
from notifications.sql.deliveries import NewDelivery
from notifications.sql.dialect import fetch, in_list, insert, run

NO_LIMIT = 2**31 - 1


class DigestEntryRow(Struct):
    id: UUID
    tenant_id: int
    event_id: UUID
    notification_id: UUID
    step_index: int
    joins_at: datetime
    expires_at: datetime | None
    delivery_id: UUID | None = None
    draft: str = ""


class JoinedEntry(Struct):
    id: UUID
    delivery_id: UUID | None
    draft: str = ""


class OpenDigest(Struct):
    digest_key: str
    id: UUID


class DigestItem(Struct):
    id: UUID
    event_id: UUID
    notification_id: UUID
    size: int
    total: int
    expires_at: datetime | None = None


class StepState(Struct):
    """The state of `count` deliveries of a step, with the latest of each of their times.

    A delivery's columns are null for a digest entry that has not joined a digest yet.
    """

    # The step's index, if the row is a digest entry.
    entry_step: int | None
    step: str
    status: str | None
    reason: str
    detail: str
    read_at: datetime | None
    event_due_at: datetime
    created_at: datetime
    due_at: datetime
    expires_at: datetime | None
    ended_at: datetime | None
    first_attempt_at: datetime | None
    count: int


class StepDelivery(StepState):
    """The state of one delivery."""

    id: UUID
    entry_id: UUID | None


class SendState(Struct):
    notification_id: UUID
    step: str
    address: str
    status: str
    may_be_sent: bool


class ThrottleRow(Struct):
    key: str
    expires_at: datetime
    passed: str = "[]"


def open_digests(drafts: dict[str, NewDelivery]) -> dict[str, UUID]:
    """Lock the open digest of each key, opening it from its draft if there is none."""
    is_open = "digest_key IS NOT NULL AND status = 'pending'"
    conflict = f"ON CONFLICT (digest_key) WHERE {is_open} DO UPDATE SET size = old.size"
    insert(Delivery, [drafts[key] for key in sorted(drafts)], conflict)
    sql = f"""SELECT digest_key, id FROM notifications_delivery
        WHERE {is_open} AND {in_list("digest_key", "keys")}"""
    return {row.digest_key: row.id for row in fetch(OpenDigest, sql, keys=list(drafts))}


def digest_items(delivery_id: UUID, now: datetime, limit: int = NO_LIMIT) -> list[DigestItem]:
    """A digest's first entries, without those that are cancelled, erased or expired."""
    sql = """SELECT x.id, x.event_id, x.notification_id, e.size, COUNT(*) OVER (), x.expires_at
        FROM notifications_digestentry x JOIN notifications_event e ON e.id = x.event_id
        WHERE x.delivery_id = %(id)s AND NOT x.cancelled AND NOT e.erased
        AND (x.expires_at IS NULL OR x.expires_at > %(now)s)
        ORDER BY x.event_id LIMIT %(limit)s"""
    return fetch(DigestItem, sql, id=delivery_id, now=now, limit=limit)


def step_deliveries(event_id: UUID, notification_ids: list[UUID]) -> list[StepDelivery]:
    """Every delivery of these notifications, digests included."""
    sql = _step_deliveries(in_list("notification_id", "ids"))
    return fetch(StepDelivery, sql, event=event_id, ids=notification_ids)


def rule_step_states(event_id: UUID, rule: str) -> list[StepState]:
    """Every delivery that a rule made for an event, in a few groups however many there are."""
    of_rule = """notification_id IN (SELECT id FROM notifications_notification
        WHERE event_id = %(event)s AND rule = %(rule)s)"""
    # The groups keep apart whatever a fallback's deadline treats differently.
    sql = f"""SELECT entry_step, step, status, reason, MAX(detail), MAX(read_at),
            MAX(event_due_at), MAX(created_at), MAX(due_at), MAX(expires_at), MAX(ended_at),
            MAX(first_attempt_at), COUNT(*)
        FROM ({_step_deliveries(of_rule)}) deliveries
        GROUP BY entry_step, step, status, reason, first_attempt_at IS NULL, due_at >= expires_at"""
    return fetch(StepState, sql, event=event_id, rule=rule)


def _step_deliveries(condition: str) -> str:
    """SQL for `StepDelivery` rows. The condition must start with `notification_id`."""
    state = """d.step, d.status, d.reason, d.detail, n.read_at,
        (SELECT COALESCE(send_at, created_at) FROM notifications_event WHERE id = %(event)s)
        AS event_due_at, d.created_at, d.due_at, {}.expires_at, d.ended_at,
        CASE WHEN d.ended_at IS NULL AND d.attempt_count > 0
        THEN (SELECT MIN(started_at) FROM notifications_attempt WHERE delivery_id = d.id) END
        AS first_attempt_at, 1, d.id"""
    return f"""SELECT NULL AS entry_step, {state.format("d")}, NULL FROM notifications_delivery d
        JOIN notifications_notification n ON n.id = d.notification_id
        WHERE d.event_id = %(event)s AND d.{condition}
        UNION ALL SELECT x.step_index, {state.format("x")}, x.id FROM notifications_digestentry x
        LEFT JOIN notifications_delivery d ON d.id = x.delivery_id
        LEFT JOIN notifications_notification n ON n.id = d.notification_id
        WHERE x.event_id = %(event)s AND x.{condition} AND NOT x.cancelled"""


def send_states(notification_ids: list[UUID]) -> list[SendState]:
    """Every delivery of these notifications, and whether it was or may have been sent."""
    sql = f"""SELECT n.id, d.step, d.address, d.status, d.status IN ('sent', 'delivered') OR (
            SELECT COUNT(*) FROM notifications_attempt a
            WHERE a.delivery_id = d.id AND a.outcome IN ('sent', 'outcome_unknown')) > 0
        FROM notifications_notification n CROSS JOIN notifications_delivery d
        WHERE {in_list("n.id", "ids")} AND d.event_id = n.event_id AND d.notification_id = n.id"""
    return fetch(SendState, sql, ids=notification_ids)


def lock_throttle(key: str, expires_at: datetime) -> str:
    conflict = "ON CONFLICT (key) DO UPDATE SET expires_at = excluded.expires_at"
    insert(StepThrottle, [ThrottleRow(key, expires_at)], conflict)
    passed: str = run("SELECT passed FROM notifications_tally WHERE key = %(key)s", key=key)[0][0]
    return passed
