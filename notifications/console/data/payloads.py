"""Erases the data of events that named an erased person, once nothing of them is pending."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from channels_app.messages import DESTINATION_CHANNELS
from notifications.centre import indexing
from notifications.console.data import purge
from notifications.delivery import control
from notifications.models import Attachment, Attempt, Erasure, Event, Notification
from notifications.shutdown import stopping
from notifications.sql import dialect


def erase_due() -> None:
    # Asked first, because the search for finished events can read a whole backlog.
    if not Erasure.objects.exists():
        return
    if erase_finished(Event.objects.filter(pk__in=Erasure.objects.values("event"))):
        compact_index()


def erase_finished(events: QuerySet[Event]) -> int:
    erased = 0
    for event_id, tenant_id in list(purge.finished(events).values_list("pk", "tenant")):
        if stopping.is_set():
            break
        if _erase(event_id):
            _index_again(tenant_id, event_id)
            # Last, so that a crash leaves the work to be found again.
            with dialect.writing():
                Erasure.objects.filter(event=event_id).delete()
            erased += 1
    return erased


def _erase(event_id: UUID) -> bool:
    event = Event.objects.filter(pk=event_id)
    with dialect.working():
        found: Any = purge.finished(event).select_for_update().only("decisions").first()
        if found is None:
            return False
        decisions = [decision | {"detail": ""} for decision in found.decisions]
        event.update(data="{}", options={}, message={}, decisions=decisions, erased=True)
        Attachment.objects.filter(event=event_id).delete()
        # What went to webhooks and chats is a copy of the data, and is nobody's own message.
        copies = control.of_event(event_id).filter(channel__in=DESTINATION_CHANNELS)
        Attempt.objects.filter(delivery__in=copies).update(request="", reply="", detail="")
        copies.update(content=None, detail="")
    return True


def _index_again(tenant_id: int, event_id: UUID) -> None:
    """The remaining notifications' entries hold words from the event's data."""
    rules = Notification.objects.filter(event=event_id).values_list("rule", flat=True).distinct()
    for rule in list(rules):
        rows = Notification.objects.filter(event=event_id, rule=rule).order_by("audience")
        rest = rows
        while batch := list(rest.values_list("pk", "audience")[: purge.BATCH]):
            with dialect.working():
                indexing.forget(pk for pk, _ in batch)
                indexing.note_changed((tenant_id, pk) for pk, _ in batch)
            rest = rows.filter(audience__gt=batch[-1][1])


def compact_index() -> None:
    """FTS5 only marks a deleted word, and keeps it until its segments are merged."""
    if not dialect.POSTGRES:
        table = "notifications_searchtext"
        with dialect.writing():
            dialect.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
