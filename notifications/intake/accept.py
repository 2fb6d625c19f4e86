"""Stores incoming events. Every entry point (REST, SMTP, gRPC, RabbitMQ, webhooks) calls `accept`.

`accept` validates the events, commits them with the status `received`, and wakes a worker.
The worker continues in `notifications/routing/router.py`.
"""

import hmac
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from rest_framework.exceptions import ValidationError

from channels_app.email.mailboxes import domain_of
from notifications.intake.priority import apply_rules
from notifications.models import Attachment, Event, IdempotencyKey
from notifications.models.fields import new_id
from notifications.queue import wakeup
from notifications.recipients.mistaken_ids import mistaken_id_errors
from notifications.recipients.people import inline_rows
from notifications.routing.step_serializers import StepFields
from notifications.sql import dialect, people
from notifications.sql.events import AttachmentRow, EventRow, IdempotencyKeyRow
from notifications.sql.group_commit import GroupCommit
from notifications.states import Priority, RoutingPriority
from tenants import jsontext
from tenants.access import TenantRef
from tenants.api.problems import Problem, too_large_error
from tenants.models import Tenant

logger = logging.getLogger(__name__)
# The request fields that are stored in `Event.options` and in `Event.message`.
OPTION_FIELDS = ("to", "exclude", "priority", "ttl", "category", "required")
MESSAGE_FIELDS = (
    "content",
    "parameters",
    "from",
    "reply_to",
    "cc",
    "bcc",
    "headers",
    "raw_email",
    "upload",
)
MAX_KEY_LENGTH = 255
# A larger event gets its own transaction, so that small events do not wait for it.
MAX_GROUP_COMMIT_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Idempotency:
    """An idempotency key, and a hash of the request that carried it."""

    key: str
    fingerprint: str

    @classmethod
    def of(cls, key: str | None, *request: bytes) -> "Idempotency | None":
        if not key:
            return None
        if len(key) > MAX_KEY_LENGTH or not key.isprintable():
            message = f"Use at most {MAX_KEY_LENGTH} printable characters."
            raise ValidationError({"Idempotency-Key": message})
        return cls(key, _digest(request))

    @classmethod
    def of_content(cls, entrance: str, *content: bytes) -> "Idempotency":
        """For a request that has no key, and is a repeat if it has the same content."""
        digest = _digest(content)
        return cls(f"{entrance}:{digest}", digest)

    def to_row(self, tenant_id: int, event_ids: list[UUID], now: datetime) -> IdempotencyKeyRow:
        ids = jsontext.dumps(event_ids)
        return IdempotencyKeyRow(tenant_id, self.key, self.fingerprint, ids, now)


def _digest(request: Iterable[bytes]) -> str:
    # An HMAC, because a one-time code in the request could be guessed from a plain hash.
    return hmac.digest(settings.SECRET_KEY.encode(), b"\0".join(request), "sha256").hex()


@dataclass(slots=True)
class _RequestRows:
    """Everything that one request stores."""

    events: list[EventRow]
    key: IdempotencyKeyRow | None
    # Created here and not in routing, so that the producer's next event can refer to them by id.
    inline_recipients: list[tuple[int, Any]]
    attachments: list[AttachmentRow]

    @property
    def has_only_events(self) -> bool:
        return not (self.key or self.inline_recipients or self.attachments)


class MistakenIdError(ValidationError):
    """Its detail is the first bad event's errors. `by_event` has each event's, by its index."""

    def __init__(self, by_event: dict[int, Any]) -> None:
        super().__init__(by_event[min(by_event)])
        self.by_event = by_event


class _DuplicateKeyError(Exception):
    """Another request has already committed this idempotency key."""


def accept(
    tenant: TenantRef | Tenant,
    entrance: str,
    validate: Callable[[], Sequence[Mapping[str, Any]]],
    idempotency: Idempotency | None = None,
) -> list[UUID]:
    """Stores the events that `validate` returns, all or none. Returns their ids after the commit.

    A request that repeats an idempotency key stores nothing, and gets the original ids.
    """
    tenant_id = tenant.id
    try:
        events = validate()
        check_ids(tenant_id, events)
    except ValidationError:
        # A repeat succeeds even if it is now invalid, for example because its template is deleted.
        if idempotency and (original_ids := _find_original_ids(tenant_id, idempotency)):
            return original_ids
        raise
    now = datetime.now(UTC)
    rows = [build_event_row(tenant_id, entrance, event, now) for event in events]
    given = zip(rows, events, strict=True)
    apply_rules([row for row, event in given if _takes_priority_from_rules(event)], tenant.version)
    ids = [row.id for row in rows]
    key = idempotency.to_row(tenant_id, ids, now) if idempotency else None
    entries = (entry for event in events for entry in event.get("to", ()))
    inline_recipients = [(tenant_id, to) for to in entries if isinstance(to, dict) and "id" in to]
    attachments = [
        AttachmentRow(event_id, **attachment)
        for event_id, event in zip(ids, events, strict=True)
        for attachment in event.get("attachments", ())
    ]
    # This loops only if the duplicate key expires between the insert and the lookup.
    while not _commit(tenant_id, _RequestRows(rows, key, inline_recipients, attachments)):
        if idempotency and (original_ids := _find_original_ids(tenant_id, idempotency)):
            return original_ids
    transaction.on_commit(lambda: wakeup.wake_workers(wakeup.ROUTE))
    if logger.isEnabledFor(logging.DEBUG):
        for event_id in ids:
            logger.debug("Event accepted", extra={"tenant_id": tenant_id, "event_id": event_id})
    return ids


def accept_together(
    tenant: TenantRef, entrance: str, requests: Sequence[tuple[Any, Idempotency | None]]
) -> list[UUID] | None:
    """Stores several requests, each of one validated event, in one commit.

    If any repeats an idempotency key, it stores none and returns None.
    """
    now = datetime.now(UTC)
    with dialect.write_transaction():
        ids = accept(tenant, entrance, lambda: [event for event, _ in requests])
        keys = zip((idempotency for _, idempotency in requests), ids, strict=True)
        all_new = _insert_keys(key.to_row(tenant.id, [each], now) for key, each in keys if key)
        transaction.set_rollback(not all_new)
    return ids if all_new else None


def check_ids(tenant_id: int, events: Sequence[Mapping[str, Any]]) -> None:
    """Refuses an address that is given as an id."""
    # An upload's rows are already checked. A recipient who was deleted since must not stop it.
    lists = [() if "upload" in event else event.get("to", ()) for event in events]
    if errors := mistaken_id_errors(tenant_id, lists):
        raise MistakenIdError(errors)


def _commit(tenant_id: int, request: _RequestRows) -> bool:
    """Commits the rows. Returns False if another request has committed the same key."""
    try:
        if len(request.events) == 1 and request.events[0].size <= MAX_GROUP_COMMIT_BYTES:
            # Inserting a key or a recipient can wait for a lock, which must not delay other
            # tenants. So such a request is grouped only with those of its own tenant.
            _group_commit.commit(request, None if request.has_only_events else tenant_id)
        else:
            _insert([request])
    except _DuplicateKeyError:
        return False
    return True


def _insert(requests: list[_RequestRows]) -> None:
    """Inserts the rows of one or more requests in one transaction."""
    inline_recipients = (entry for each in requests for entry in each.inline_recipients)
    with dialect.write_transaction(atomic=not all(each.has_only_events for each in requests)):
        if not _insert_keys(each.key for each in requests if each.key):
            raise _DuplicateKeyError
        people.create_or_fill(inline_rows(inline_recipients, datetime.now(UTC)))
        dialect.insert(Event, [row for each in requests for row in each.events])
        dialect.insert_binary(Attachment, [file for each in requests for file in each.attachments])


_group_commit = GroupCommit(_insert)


def _insert_keys(keys: Iterable[IdempotencyKeyRow]) -> bool:
    """Returns whether all keys were new. It waits for a transaction that has inserted the same."""
    # Sorted, so that two transactions cannot deadlock.
    rows = sorted(keys, key=lambda row: row.key)
    return dialect.insert(IdempotencyKey, rows, "ON CONFLICT DO NOTHING") == len(rows)


def build_event_row(
    tenant_id: int, entrance: str, event: Mapping[str, Any], now: datetime
) -> EventRow:
    """Builds the row for a validated event. `event["raw"]`, if given, is its data as JSON text."""
    data = event["raw"].encode() if "raw" in event else jsontext.encode(event.get("data", {}))
    if len(data) > settings.TIDINGS_MAX_EVENT_BYTES:
        raise too_large_error("An event's data", settings.TIDINGS_MAX_EVENT_BYTES)
    given = {name: event[name] for name in OPTION_FIELDS if event.get(name) is not None}
    options = _default_options(event) | given
    message, attachment_bytes = {}, 0
    if "channel" in event:  # A direct send, which has its own step and content.
        options["step"] = {k: event[k] for k in StepFields._declared_fields if event.get(k)}
        # An upload's rows keep the version of the template that they were checked with.
        options["step"] |= event.get("pin", {})
        if "from" in event:
            options["step"]["from_domain"] = domain_of(event["from"])
        message = {name: event[name] for name in MESSAGE_FIELDS if name in event}
    if attachments := event.get("attachments"):
        message["attachments"] = len(attachments)
        attachment_bytes = sum(len(attachment["content"]) for attachment in attachments)
    options_text, message_text = jsontext.dumps(options), jsontext.dumps(message)
    priority = options.get("priority", int(Priority.NORMAL))
    return EventRow(
        id=new_id(),
        tenant_id=tenant_id,
        entrance=str(entrance),
        type=event["type"],
        source=event.get("source", ""),
        data=data.decode(),
        options=options_text,
        message=message_text,
        size=len(data) + len(options_text) + len(message_text) + attachment_bytes,
        priority=priority,
        routing_priority=RoutingPriority.of(priority).value,
        send_at=event.get("send_at"),
        sensitive=event.get("sensitive", False),
        created_at=now,
        upload_id=UUID(event["upload"]) if "upload" in event else None,
    )


def _default_options(event: Mapping[str, Any]) -> dict[str, Any]:
    # A person who asks for a one-time code must get it now, even if they have unsubscribed.
    if event.get("sensitive"):
        return {"required": True, "priority": int(Priority.URGENT)}
    return {"required": True} if _is_transactional(event) else {}


def _takes_priority_from_rules(event: Mapping[str, Any]) -> bool:
    return event.get("priority") is None and not (event.get("sensitive") or "channel" in event)


def _is_transactional(event: Mapping[str, Any]) -> bool:
    """Whether it is a direct send to listed people with no category, such as a password reset."""
    if "channel" not in event or event.get("category") or "upload" in event:
        return False
    entries = (entry for entry in event.get("to", ()) if isinstance(entry, dict))
    return not any("topic" in entry or "members" in entry for entry in entries)


def _find_original_ids(tenant_id: int, idempotency: Idempotency) -> list[UUID] | None:
    """Returns the event ids of the earlier request with this key, if there was one."""
    stored = IdempotencyKey.objects.filter(tenant_id=tenant_id, key=idempotency.key).first()
    if stored is None:
        return None
    if stored.fingerprint != idempotency.fingerprint:
        detail = "This Idempotency-Key was already used for a different request."
        raise Problem(422, "idempotency_key_reused", detail)
    return [UUID(event_id) for event_id in stored.event_ids]
