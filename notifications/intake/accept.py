"""The one way in. Every entrance validates, then calls `accept`."""

import hmac
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from rest_framework.exceptions import ValidationError

from notifications import doorbell
from notifications.intake.serializers import StepFields
from notifications.models import Attachment, Event, IdempotencyKey
from notifications.models.fields import new_id
from notifications.recipients.people import inline_rows
from notifications.sql import dialect, people
from notifications.sql.events import EventRow, KeyRow
from notifications.sql.together import Together
from notifications.states import Priority
from tenants import jsontext
from tenants.api.problems import Problem, too_large

logger = logging.getLogger(__name__)
OPTIONS = ("to", "exclude", "priority", "ttl", "category", "required")
MESSAGE = ("content", "parameters", "reply_to", "cc", "bcc", "upload")
LONGEST_KEY = 255
# A larger event is written alone, so that small ones do not wait for it.
MOST_BYTES_TOGETHER = 64 * 1024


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


@dataclass(slots=True)
class _Arrival:
    """All that one request stores."""

    events: list[EventRow]
    key: KeyRow | None
    # Made here and not in routing, so that the producer's next event may name them by id.
    inline: list[tuple[int, Any]]
    attachments: list[Attachment]

    @property
    def is_plain(self) -> bool:
        return not (self.key or self.inline or self.attachments)


class _KeyTaken(Exception):
    pass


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
    key = KeyRow(tenant_id, once.key, once.fingerprint, jsontext.dumps(ids), now) if once else None
    entries = (entry for event in events for entry in event.get("to", ()))
    inline = [(tenant_id, to) for to in entries if isinstance(to, dict) and "id" in to]
    attachments = [
        Attachment(event_id=event_id, **attachment)
        for event_id, event in zip(ids, events, strict=True)
        for attachment in event.get("attachments", ())
    ]
    while not _commit(tenant_id, _Arrival(rows, key, inline, attachments)):
        if once and (first := _first_answer(tenant_id, once)):
            return first
    transaction.on_commit(_ring)
    for event_id in ids if logger.isEnabledFor(logging.DEBUG) else ():
        logger.debug("Event accepted", extra={"tenant_id": tenant_id, "event_id": event_id})
    return ids


def _commit(tenant_id: int, arrival: _Arrival) -> bool:
    """False if another request has committed with its key. It waits for one that is about to."""
    try:
        if len(arrival.events) == 1 and arrival.events[0].size <= MOST_BYTES_TOGETHER:
            # Keys and recipients can wait for locks, which must not hold up another tenant.
            _together.commit(arrival, among=None if arrival.is_plain else tenant_id)
        else:
            _store([arrival])
    except _KeyTaken:
        return False
    return True


def _store(arrivals: list[_Arrival]) -> None:
    # In order, so that two groups cannot deadlock.
    keys = sorted((each.key for each in arrivals if each.key), key=lambda row: row.key)
    inline = (entry for each in arrivals for entry in each.inline)
    with dialect.writing(atomic=not all(each.is_plain for each in arrivals)):
        if dialect.insert(IdempotencyKey, keys, "ON CONFLICT DO NOTHING") < len(keys):
            raise _KeyTaken
        people.create_or_fill(inline_rows(inline, datetime.now(UTC)))
        dialect.insert(Event, [row for each in arrivals for row in each.events])
        if attachments := [file for each in arrivals for file in each.attachments]:
            Attachment.objects.bulk_create(attachments)


_together = Together(_store)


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


def _first_answer(tenant_id: int, once: Once) -> list[UUID] | None:
    first = IdempotencyKey.objects.filter(tenant_id=tenant_id, key=once.key).first()
    if first is None:
        return None
    if first.fingerprint != once.fingerprint:
        detail = "This Idempotency-Key was already used for a different request."
        raise Problem(422, "idempotency_key_reused", detail)
    return [UUID(event_id) for event_id in first.event_ids]
