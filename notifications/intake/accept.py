"""The one way in. Every entrance validates, then calls `accept`."""

import hmac
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from rest_framework.exceptions import ValidationError

from notifications import doorbell
from notifications.intake import together
from notifications.intake.serializers import StepFields
from notifications.models import Attachment, Event, IdempotencyKey
from notifications.models.fields import new_id
from notifications.recipients.people import inline_rows
from notifications.sql import dialect, people
from notifications.sql.events import EventRow, KeyRow
from notifications.states import Priority
from tenants import jsontext
from tenants.api.problems import Problem, too_large

logger = logging.getLogger(__name__)
OPTIONS = ("to", "exclude", "priority", "ttl", "category", "required")
MESSAGE = ("content", "parameters", "reply_to", "cc", "bcc")
LONGEST_KEY = 255


@dataclass(frozen=True, slots=True)
class Once:
    """An idempotency key, and the request that it stands for."""

    key: str
    fingerprint: str

    @classmethod
    def of(cls, key: str | None, *request: bytes) -> "Once | None":
        if not key:
            return None
        if len(key) > LONGEST_KEY or not key.isprintable():
            message = f"Use at most {LONGEST_KEY} printable characters."
            raise ValidationError({"Idempotency-Key": message})
        # Keyed, because a plain hash of a one-time code's request could be reversed by guessing.
        secret = settings.SECRET_KEY.encode()
        return cls(key, hmac.digest(secret, b"\0".join(request), "sha256").hex())


def accept(
    tenant_id: int,
    entrance: str,
    read: Callable[[], Sequence[Mapping[str, Any]]],
    once: Once | None = None,
) -> list[UUID]:
    """Store the events that `read` validates, all or none; answer their ids after the commit."""
    try:
        events = read()
    except ValidationError:
        # A repeat gets the first answer even if, say, its template has since been deleted.
        if once and (first := _first_answer(tenant_id, once)):
            return first
        raise
    now = datetime.now(UTC)
    rows = [event_row(tenant_id, entrance, event, now) for event in events]
    ids = [row.id for row in rows]
    # Made here and not in routing, so that the producer's next event may name them by id.
    recipients = inline_rows(((tenant_id, to) for e in events for to in e.get("to", ())), now)
    attachments = [
        Attachment(event_id=event_id, **attachment)
        for event_id, event in zip(ids, events, strict=True)
        for attachment in event.get("attachments", ())
    ]
    has_more = bool(once or recipients or attachments)
    if not has_more and _is_lone(rows):
        together.commit(rows[0])
    else:
        with dialect.writing(atomic=has_more):
            if once and (first := _take_key(tenant_id, once, ids, now)):
                return first
            people.create_or_fill(recipients)
            dialect.insert(Event, rows)
            if attachments:
                Attachment.objects.bulk_create(attachments)
    transaction.on_commit(_ring)
    for event_id in ids if logger.isEnabledFor(logging.DEBUG) else ():
        logger.debug("Event accepted", extra={"tenant_id": tenant_id, "event_id": event_id})
    return ids


def _is_lone(rows: list[EventRow]) -> bool:
    return len(rows) == 1 and rows[0].size <= together.MOST_BYTES and not connection.in_atomic_block


def _ring() -> None:
    doorbell.ring(doorbell.ROUTE)


def event_row(tenant_id: int, entrance: str, event: Mapping[str, Any], now: datetime) -> EventRow:
    """`raw`, where it is given, is the data as JSON text."""
    data = event["raw"].encode() if "raw" in event else jsontext.encode(event.get("data", {}))
    if len(data) > settings.TIDINGS_MAX_EVENT_BYTES:
        raise too_large("An event's data", settings.TIDINGS_MAX_EVENT_BYTES)
    options = {name: event[name] for name in OPTIONS if event.get(name) is not None}
    message, attached = {}, 0
    if "channel" in event:
        options["step"] = {
            name: event[name] for name in StepFields._declared_fields if event.get(name)
        }
        message = {name: event[name] for name in MESSAGE if name in event}
        if attachments := event.get("attachments"):
            message["attachments"] = len(attachments)
            attached = sum(len(attachment["content"]) for attachment in attachments)
    options_text, message_text = jsontext.dumps(options), jsontext.dumps(message)
    return EventRow(
        id=new_id(),
        tenant_id=tenant_id,
        entrance=str(entrance),
        type=event["type"],
        source=event.get("source", ""),
        data=data.decode(),
        options=options_text,
        message=message_text,
        size=len(data) + len(options_text) + len(message_text) + attached,
        priority=options.get("priority", int(Priority.NORMAL)),
        send_at=event.get("send_at"),
        sensitive=event.get("sensitive", False),
        created_at=now,
    )


def _take_key(tenant_id: int, once: Once, ids: list[UUID], now: datetime) -> list[UUID] | None:
    """Take the key, or wait for whoever has it and answer what they were answered."""
    row = KeyRow(tenant_id, once.key, once.fingerprint, jsontext.dumps(ids), now)
    while not dialect.insert(IdempotencyKey, [row], "ON CONFLICT DO NOTHING"):
        if first := _first_answer(tenant_id, once):
            return first
    return None


def _first_answer(tenant_id: int, once: Once) -> list[UUID] | None:
    first = IdempotencyKey.objects.filter(tenant_id=tenant_id, key=once.key).first()
    if first is None:
        return None
    if first.fingerprint != once.fingerprint:
        detail = "This Idempotency-Key was already used for a different request."
        raise Problem(422, "idempotency_key_reused", detail)
    return [UUID(event_id) for event_id in first.event_ids]
