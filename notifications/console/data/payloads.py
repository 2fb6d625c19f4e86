"""Erases the data of events that named an erased person, once nothing of them is pending."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct

from channels_app.messages import DESTINATION_CHANNELS
from notifications.centre import indexing
from notifications.console.data import purge
from notifications.models import (
    Attachment,
    Attempt,
    Delivery,
    DigestEntry,
    Erasure,
    Event,
    Notification,
)
from notifications.shutdown import stopping
from notifications.sql import dialect
from tenants import jsontext


class _Emptied(Struct):
    id: UUID
    decisions: str
    data: str = "{}"
    options: str = "{}"
    message: str = "{}"
    erased: bool = True


def erase_due() -> None:
    # Asked first, because the search for finished events can read a whole backlog.
    if not Erasure.objects.exists():
        return
    if erase_finished(Event.objects.filter(pk__in=Erasure.objects.values("event"))):
        compact_index()


def erase_finished(events: QuerySet[Event]) -> int:
    erased = 0
    for some in purge.batches(sorted(purge.finished(events).values_list("pk", flat=True))):
        if stopping.is_set():
            break
        if ids := _erase(some):
            _index_again(ids)
            # Last, so that a crash leaves the work to be found again.
            with dialect.working():
                purge.delete(Erasure, ids, "event_id")
            erased += len(ids)
    return erased


def _erase(event_ids: list[UUID]) -> list[UUID]:
    """Answers those that were still finished."""
    events = purge.finished(Event.objects.filter(pk__in=event_ids)).order_by("pk")
    with dialect.working():
        found: list[Any] = list(events.select_for_update().values_list("pk", "decisions"))
        emptied = [
            _Emptied(pk, jsontext.dumps([decision | {"detail": ""} for decision in decisions]))
            for pk, decisions in found
        ]
        dialect.update(Event, emptied)
        ids = [event.id for event in emptied]
        purge.delete(Attachment, ids, "event_id")
        _erase_copies(ids)
    return ids


def _erase_copies(event_ids: list[UUID]) -> None:
    """What went to webhooks and chats is a copy of the data, and is nobody's own message."""
    copies = Delivery.objects.filter(channel__in=DESTINATION_CHANNELS)
    joined = DigestEntry.objects.filter(event__in=event_ids).values("delivery")
    for rows in copies.filter(event__in=event_ids), copies.filter(pk__in=joined):
        Attempt.objects.filter(delivery__in=rows).update(request="", reply="", detail="")
        rows.update(content=None, detail="")


def _index_again(event_ids: list[UUID]) -> None:
    """The remaining notifications' entries hold words from the events' data."""
    rows = Notification.objects.filter(event__in=event_ids).values_list("tenant", "pk")
    if len(few := list(rows[: purge.BATCH + 1])) <= purge.BATCH:
        _note(few)
    elif half := len(event_ids) // 2:
        _index_again(event_ids[:half])
        _index_again(event_ids[half:])
    else:
        _index_large_again(event_ids[0])


def _index_large_again(event_id: UUID) -> None:
    rules = Notification.objects.filter(event=event_id).values_list("rule", flat=True).distinct()
    for rule in list(rules):
        rows = Notification.objects.filter(event=event_id, rule=rule).order_by("audience")
        rest = rows
        while batch := list(rest.values_list("tenant", "pk", "audience")[: purge.BATCH]):
            _note([(tenant_id, pk) for tenant_id, pk, _ in batch])
            rest = rows.filter(audience__gt=batch[-1][2])


def _note(notifications: list[tuple[int, UUID]]) -> None:
    if notifications:
        with dialect.working():
            indexing.forget(pk for _, pk in notifications)
            indexing.note_changed(notifications)


def compact_index() -> None:
    """FTS5 only marks a deleted word, and keeps it until its segments are merged."""
    if not dialect.POSTGRES:
        table = "notifications_searchtext"
        with dialect.writing():
            dialect.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
