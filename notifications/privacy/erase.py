"""Erases one person. Their recipient is deleted late, so an interrupted erasure can be repeated."""

from dataclasses import dataclass
from itertools import filterfalse
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from msgspec import Struct

from channels_app.models import WhatsAppContact
from notifications.delivery.actions import bulk, changes
from notifications.models import (
    BulkJob,
    Delivery,
    Device,
    Erasure,
    Event,
    Expansion,
    Notification,
    Receipt,
    Recipient,
    Rule,
    SkippedRecipient,
    Subscription,
    Suppression,
)
from notifications.privacy import payloads, purge, upload_rows
from notifications.privacy.data_subject import DataSubject
from notifications.privacy.purge import batches
from notifications.recipients import opt_outs
from notifications.sql import dialect
from notifications.states import OPEN, EventStatus
from tenants import jsontext, writes
from tenants.models import AuditEntry

ERASED = "(erased)"
# An event's options may list a thousand people, so only a few are loaded at once.
EVENT_BATCH_SIZE = 50


class _OptionsRow(Struct):
    id: UUID
    options: str


@dataclass(slots=True)
class ErasureSummary:
    notifications: int
    cancelled: int
    events_erased: int
    events_waiting: int
    suppressions_kept: int
    rules: list[str]
    other_recipients: list[str]


def erase(person: DataSubject, author: writes.Author) -> ErasureSummary:
    tenant_id = person.tenant_id
    suppressions, rows = list(person.suppressions()), person.upload_rows()
    contacts = [each.pk for each in person.whatsapp_contacts()]
    with dialect.write_transaction():
        Suppression.objects.filter(pk__in=[each.pk for each in suppressions]).update(detail="")
        Subscription.objects.filter(recipient=person.recipient.pk).delete()
        WhatsAppContact.objects.filter(pk__in=contacts).delete()
        upload_rows.erase(rows)
        _remove_from_audit_log(person, suppressions)
        _delete_unmatched_receipts(person)
    _remove_from_bulk_jobs(person, author)
    listed_in = _remove_from_events(person) | _remove_from_expansions(person)
    notifications = person.notifications()
    cancelled = _cancel_pending(notifications)
    events = _delete_history(person, notifications)
    with dialect.write_transaction():
        opt_outs.delete_recipient(tenant_id, person.key)
        writes.audit(author, "erased", Recipient(key=ERASED))
    # Again, for notifications and status events that were created in the meantime.
    late = person.notifications()
    events |= listed_in | _delete_history(person, late)
    erased = _erase_unshared(sorted(events))
    payloads.compact_index()
    rules = Rule.objects.filter(tenant=tenant_id).order_by("key").only("key", "to")
    return ErasureSummary(
        notifications=len(notifications) + len(late),
        cancelled=cancelled,
        events_erased=erased,
        events_waiting=len(events) - erased,
        suppressions_kept=len(suppressions),
        rules=[rule.key for rule in rules if any(map(person.is_named_by, rule.to))],
        other_recipients=person.other_recipients(),
    )


def _remove_from_bulk_jobs(person: DataSubject, author: writes.Author) -> None:
    """Stops the bulk jobs whose filters name the person, and erases those filters."""
    job: Any
    for job in BulkJob.objects.filter(person.mentions("filters"), tenant=person.tenant_id):
        named = (str(job.filters.get(name, "")).strip() for name in ("q", "recipient", "address"))
        if any(map(person.is_id_or_address, named)):
            bulk.stop(job, author)
            BulkJob.objects.filter(pk=job.pk).update(filters={"recipient": ERASED})


def _remove_from_events(person: DataSubject) -> set[UUID]:
    """Removes the person from events' `to` and `exclude`, under the same lock as routing."""
    queued: set[UUID] = set()
    candidates = sorted(person.events_mentioning().values_list("pk", flat=True))
    for ids in batches(candidates, EVENT_BATCH_SIZE):
        locked = Event.objects.filter(pk__in=ids).order_by("pk").select_for_update()
        with dialect.queue_transaction():
            events: list[Any] = list(locked.values_list("pk", "options", "status", named=True))
            named = [e.pk for e in events if any(map(person.is_named_by, e.options.get("to", ())))]
            _queue_erasure(named)
            dialect.update(Event, [_options_without(person, event) for event in events])
        queued.update(named)
    return queued


def _remove_from_expansions(person: DataSubject) -> set[UUID]:
    """Removes the person from the chunks that wait to be routed. Waits for one in progress."""
    queued: set[UUID] = set()
    candidates = Expansion.objects.filter(person.mentions("people"), tenant=person.tenant_id)
    for pk in list(candidates.values_list("pk", flat=True)):
        with dialect.write_transaction():
            for chunk in Expansion.objects.filter(pk=pk).select_for_update():
                kept = [each for each in chunk.people if not person.is_named_by(each[0])]
                if len(kept) < len(chunk.people):
                    chunk.people = kept
                    chunk.save(update_fields=["people"])
                    _queue_erasure([chunk.event_id])
                    queued.add(chunk.event_id)
    return queued


def _options_without(person: DataSubject, event: Any) -> _OptionsRow:
    options = dict(event.options)
    if "to" in options:
        options["to"] = list(filterfalse(person.is_named_by, options["to"]))
    # An event that is not yet routed must still exclude them.
    if "exclude" in options and event.status != EventStatus.RECEIVED:
        options["exclude"] = list(filterfalse(person.is_id_or_address, options["exclude"]))
    return _OptionsRow(event.pk, jsontext.dumps(options))


def _queue_erasure(event_ids: list[UUID]) -> None:
    Erasure.objects.bulk_create((Erasure(event_id=pk) for pk in event_ids), ignore_conflicts=True)


def _cancel_pending(notifications: list[tuple[UUID, UUID]]) -> int:
    cancelled = 0
    for batch in batches([pk for pk, _ in notifications]):
        if ids := [pk for pk, status, *_ in purge.deliveries_of(batch) if status in OPEN]:
            cancelled += changes.cancel(Delivery.objects.filter(pk__in=ids)).cancelled
    return cancelled


def _delete_history(person: DataSubject, notifications: list[tuple[UUID, UUID]]) -> set[UUID]:
    """Deletes these and their skip records. Returns the events now queued for erasure."""
    skipped = dict(person.skipped().values_list("pk", "event"))
    # An event that left them out may name them only in its data, which a rule's `to` has read.
    events = sorted({*person.events(notifications), *skipped.values()})
    for ids in batches(events):
        with dialect.write_transaction():
            _queue_erasure(ids)
    for ids in batches(list(skipped)):
        with dialect.write_transaction():
            purge.delete(SkippedRecipient, ids)
    for batch in batches(notifications):
        with dialect.queue_transaction():
            ids = [pk for pk, _ in batch]
            purge.delete_notifications(person.tenant_id, ids, include_open=True)
    return set(events)


def _remove_from_audit_log(person: DataSubject, suppressions: list[Suppression]) -> None:
    devices = [str(device) for device in Device.objects.filter(recipient=person.recipient.pk)]
    audited = (
        Q(kind="recipient", subject=person.key)
        | Q(kind="device", subject__in=devices)
        | Q(kind="preferences", subject__in=person.addresses)
        | Q(kind="suppression", subject__in=[str(each) for each in suppressions])
    )
    # A suppression that was lifted exists only in the audit log.
    for address in person.address_spellings:
        audited |= Q(kind="suppression", subject__startswith=f"{address} (")
    AuditEntry.objects.filter(audited, tenant=person.tenant_id).update(subject=ERASED)


def _delete_unmatched_receipts(person: DataSubject) -> None:
    unmatched = Receipt.objects.filter(due_at__isnull=False, config__tenant=person.tenant_id)
    for address in person.address_spellings:
        unmatched.filter(address__iexact=address).delete()


def _erase_unshared(event_ids: list[UUID]) -> int:
    """Erases events that notified nobody else. The rest need reindexing, so a worker does them."""
    people = Notification.objects.filter(event=OuterRef("pk")).exclude(audience="")
    return sum(
        payloads.erase_finished(Event.objects.filter(~Exists(people), pk__in=ids))
        for ids in batches(event_ids)
    )
