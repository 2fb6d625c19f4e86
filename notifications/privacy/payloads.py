"""Erases the data of events that named an erased person, once their deliveries have ended."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct

from channels_app.messages import DESTINATION_CHANNELS
from notifications.models import (
    Attachment,
    Attempt,
    Delivery,
    DigestEntry,
    Erasure,
    Event,
    Notification,
)
from notifications.privacy import purge
from notifications.queue.shutdown import stopping
from notifications.search import indexing
from notifications.sql import dialect
from tenants import jsontext


class _ErasedRow(Struct):
    id: UUID
    decisions: str
    data: str = "{}"
    options: str = "{}"
    message: str = "{}"
    erased: bool = True


def erase_due() -> None:
    # Checked first, because the query for finished events can read a whole backlog.
    if not Erasure.objects.exists():
        return
    if erase_finished(Event.objects.filter(pk__in=Erasure.objects.values("event"))):
        compact_index()


def erase_finished(events: QuerySet[Event]) -> int:
    erased = 0
    for batch in purge.batches(sorted(purge.filter_finished(events).values_list("pk", flat=True))):
        if stopping.is_set():
            break
        if ids := _erase(batch):
            _reindex_events(ids)
            # Deleted last, so that the work is repeated after a crash.
            with dialect.queue_transaction():
                purge.delete(Erasure, ids, "event_id")
            erased += len(ids)
    return erased


def _erase(event_ids: list[UUID]) -> list[UUID]:
    """Erases the events that are still finished, and returns their ids."""
    events = purge.filter_finished(Event.objects.filter(pk__in=event_ids)).order_by("pk")
    with dialect.queue_transaction():
        found: list[Any] = list(events.select_for_update().values_list("pk", "decisions"))
        rows = [
            _ErasedRow(pk, jsontext.dumps([decision | {"detail": ""} for decision in decisions]))
            for pk, decisions in found
        ]
        dialect.update(Event, rows)
        ids = [event.id for event in rows]
        purge.delete(Attachment, ids, "event_id")
        _erase_copies(ids)
    return ids


def _erase_copies(event_ids: list[UUID]) -> None:
    """Erases what was sent to webhooks and chats: it copies the data and has no recipient."""
    copies = Delivery.objects.filter(channel__in=DESTINATION_CHANNELS)
    joined = DigestEntry.objects.filter(event__in=event_ids).values("delivery")
    for rows in copies.filter(event__in=event_ids), copies.filter(pk__in=joined):
        Attempt.objects.filter(delivery__in=rows).update(request="", reply="", detail="")
        rows.update(content=None, detail="")


def _reindex_events(event_ids: list[UUID]) -> None:
    """Reindexes the remaining notifications, whose entries hold words from the erased data."""
    rows = Notification.objects.filter(event__in=event_ids).values_list("tenant", "pk")
    if len(first_batch := list(rows[: purge.BATCH_SIZE + 1])) <= purge.BATCH_SIZE:
        _queue_reindex(first_batch)
    elif half := len(event_ids) // 2:
        _reindex_events(event_ids[:half])
        _reindex_events(event_ids[half:])
    else:
        _reindex_large_event(event_ids[0])


def _reindex_large_event(event_id: UUID) -> None:
    rules = Notification.objects.filter(event=event_id).values_list("rule", flat=True).distinct()
    for rule in list(rules):
        rows = Notification.objects.filter(event=event_id, rule=rule).order_by("audience")
        rest = rows
        while batch := list(rest.values_list("tenant", "pk", "audience")[: purge.BATCH_SIZE]):
            _queue_reindex([(tenant_id, pk) for tenant_id, pk, _ in batch])
            rest = rows.filter(audience__gt=batch[-1][2])


def _queue_reindex(notifications: list[tuple[int, UUID]]) -> None:
    if notifications:
        with dialect.queue_transaction():
            indexing.remove_from_index(pk for _, pk in notifications)
            indexing.queue_changed(notifications)


def compact_index() -> None:
    """Merges SQLite's FTS5 segments. Until then, FTS5 keeps deleted words on disk."""
    if not dialect.POSTGRES:
        table = "notifications_searchtext"
        with dialect.write_transaction():
            dialect.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
