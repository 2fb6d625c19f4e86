"""Erases one recipient. Their own row goes late, so an erasure that breaks off can be repeated."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from msgspec import Struct

from notifications.console.data import payloads, purge
from notifications.console.data.purge import batches
from notifications.console.data.traces import Traces
from notifications.delivery import bulk, control
from notifications.models import (
    BulkJob,
    Delivery,
    Device,
    Erasure,
    Event,
    Notification,
    Receipt,
    Recipient,
    Rule,
    Subscription,
    UploadRow,
)
from notifications.sql import dialect
from notifications.states import EventStatus
from tenants import jsontext, writes
from tenants.models import AuditEntry

ERASED = "(erased)"
# An event's options may list a thousand people, so few are held at once.
EVENTS_AT_ONCE = 50


class _Options(Struct):
    id: UUID
    options: str


@dataclass(slots=True)
class Erased:
    notifications: int
    cancelled: int
    events_erased: int
    events_waiting: int
    suppressions_kept: int
    rules: list[str]


def erase(traces: Traces, author: writes.Author) -> Erased:
    tenant_id = traces.tenant_id
    suppressions = list(traces.suppressions())
    with dialect.writing():
        traces.suppressions().update(detail="")
        Subscription.objects.filter(recipient=traces.recipient.pk).delete()
        UploadRow.objects.filter(pk__in=[row.pk for row in traces.upload_rows()]).delete()
    _leave_bulk_jobs(traces, author)
    listing = _leave_events(traces)
    cancelled = control.cancel(Delivery.objects.filter(tenant=tenant_id, recipient=traces.key))
    count, events = _delete_history(traces)
    with dialect.writing():
        _delete_recipient(traces, [str(each) for each in suppressions])
        writes.audit(author, "erased", Recipient(key=ERASED))
    # Whatever was routed to them, or reported of them, meanwhile.
    more, later = _delete_history(traces)
    events |= listing | later
    erased = _erase_unshared(sorted(events))
    payloads.compact_index()
    rules = Rule.objects.filter(tenant=tenant_id).order_by("key").only("key", "to")
    return Erased(
        notifications=count + more,
        cancelled=cancelled.cancelled,
        events_erased=erased,
        events_waiting=len(events) - erased,
        suppressions_kept=len(suppressions),
        rules=[rule.key for rule in rules if any(map(traces.is_named_by, rule.to))],
    )


def _leave_bulk_jobs(traces: Traces, author: writes.Author) -> None:
    """A bulk replay or cancel remembers whom it was narrowed to."""
    job: Any
    for job in BulkJob.objects.filter(traces.quoting("filters"), tenant=traces.tenant_id):
        named = (str(job.filters.get(name, "")).strip() for name in ("q", "recipient", "address"))
        if any(map(traces.is_called, named)):
            bulk.stop(job, author)
            BulkJob.objects.filter(pk=job.pk).update(filters={"recipient": ERASED})


def _leave_events(traces: Traces) -> set[UUID]:
    """Take them out of events' `to` and `exclude`, under the lock that a router takes."""
    queued: set[UUID] = set()
    quoting = sorted(traces.events_quoting().values_list("pk", flat=True))
    for ids in batches(quoting, EVENTS_AT_ONCE):
        locked = Event.objects.filter(pk__in=ids).order_by("pk").select_for_update()
        with dialect.working():
            events: list[Any] = list(locked.values_list("pk", "options", "status", named=True))
            named = [e.pk for e in events if any(map(traces.is_named_by, e.options.get("to", ())))]
            _queue(named)
            dialect.update(Event, [_without(traces, event) for event in events])
        queued.update(named)
    return queued


def _without(traces: Traces, event: Any) -> _Options:
    options = dict(event.options)
    if "to" in options:
        options["to"] = [each for each in options["to"] if not traces.is_named_by(each)]
    # An event that is still to be routed must go on excluding them.
    if "exclude" in options and event.status != EventStatus.RECEIVED:
        options["exclude"] = [each for each in options["exclude"] if not traces.is_called(each)]
    return _Options(event.pk, jsontext.dumps(options))


def _queue(event_ids: list[UUID]) -> None:
    Erasure.objects.bulk_create((Erasure(event_id=pk) for pk in event_ids), ignore_conflicts=True)


def _delete_history(traces: Traces) -> tuple[int, set[UUID]]:
    """Answers how many notifications went, and the events that are now queued for erasure."""
    notifications = traces.notifications()
    events = traces.events(notifications)
    for ids in batches(events):
        with dialect.writing():
            _queue(ids)
    for some in batches(notifications):
        with dialect.working():
            purge.delete_notifications(traces.tenant_id, [pk for pk, _ in some], even_open=True)
    return len(notifications), set(events)


def _delete_recipient(traces: Traces, suppressions: list[str]) -> None:
    devices = [str(device) for device in Device.objects.filter(recipient=traces.recipient.pk)]
    audited = (
        Q(kind="recipient", subject=traces.key)
        | Q(kind="device", subject__in=devices)
        | Q(kind="preferences", subject__in=traces.addresses)
        | Q(kind="suppression", subject__in=suppressions)
    )
    # A suppression that has been lifted is left only in the log.
    for address in traces.addresses:
        audited |= Q(kind="suppression", subject__startswith=f"{address} (")
    AuditEntry.objects.filter(audited, tenant=traces.tenant_id).update(subject=ERASED)
    unmatched = Receipt.objects.filter(due_at__isnull=False, config__tenant=traces.tenant_id)
    for address in traces.addresses:
        unmatched.filter(address__iexact=address).delete()
    Recipient.objects.filter(tenant=traces.tenant_id, key=traces.key).delete()


def _erase_unshared(event_ids: list[UUID]) -> int:
    """A shared event may have a million notifications to index again, so a worker takes those."""
    people = Notification.objects.filter(event=OuterRef("pk")).exclude(audience="")
    return sum(
        payloads.erase_finished(Event.objects.filter(~Exists(people), pk__in=ids))
        for ids in batches(event_ids)
    )
