"""Shared by retention and erasure: finds finished events, and deletes rows in bulk."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import CASCADE, Exists, Model, OuterRef, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from notifications.inbox import items
from notifications.models import Delivery, DigestEntry, Event, Expansion, Notification
from notifications.queue.enqueue import enqueue
from notifications.search import indexing
from notifications.sql import dialect
from notifications.states import OPEN, EventStatus, Status

BATCH_SIZE = 500
IS_OPEN = Q(status__in=OPEN)


def batches(items: list[Any], size: int = 0) -> Iterator[list[Any]]:
    size = size or BATCH_SIZE
    return (items[start : start + size] for start in range(0, len(items), size))


def filter_finished(events: QuerySet[Event], busy: Q = IS_OPEN) -> QuerySet[Event]:
    """Filters to the events that are fully routed and have no `busy` delivery or digest."""
    event = OuterRef("pk")
    digest = Delivery.objects.filter(busy, pk=OuterRef("delivery"))
    return events.exclude(status=EventStatus.RECEIVED).filter(
        ~Exists(Delivery.objects.filter(busy, event=event)),
        ~Exists(DigestEntry.objects.filter(Q(delivery=None) | Exists(digest), event=event)),
        ~Exists(Expansion.objects.filter(event=event)),
    )


def deliveries_of(notification_ids: list[UUID], locking: str = "") -> list[Any]:
    """Returns each delivery's id, status, lane and `holds_slot`. Joins by event to use an index."""
    sql = f"""SELECT d.id, d.status, d.lane_id, d.holds_slot FROM notifications_notification n
        CROSS JOIN notifications_delivery d WHERE {dialect.in_list("n.id", "ids")}
        AND d.event_id = n.event_id AND d.notification_id = n.id ORDER BY d.id {locking}"""
    return dialect.run(sql, ids=notification_ids)


def delete_notifications(tenant_id: int, ids: list[UUID], *, include_open: bool) -> None:
    """Deletes them with their related rows. Needs a transaction; locks in the workers' order."""
    rows = deliveries_of(ids, "FOR UPDATE OF d" if dialect.POSTGRES else "")
    if not include_open and any(status in OPEN for _, status, *_ in rows):
        return
    items.subtract_unread(tenant_id, Notification.objects.filter(pk__in=ids))
    DigestEntry.objects.filter(tenant=tenant_id, notification__in=ids).delete()
    delete(Delivery, [pk for pk, *_ in rows])
    delete(Notification, ids)
    # A worker drops the result of a delivery that is gone, and would not free its slot.
    lanes = (lane for _, status, lane, slot in rows if slot and status == Status.SENDING)
    enqueue((), freed_slots=lanes)
    indexing.remove_from_index(ids)


def delete(model: type[Model], ids: list[Any], column: str = "id") -> None:
    """Deletes and cascades like Django, but with one statement per table and no instances."""
    if not ids:
        return
    relations: Any = get_candidate_relations_to_delete(model._meta)
    children = [each for each in relations if each.on_delete is CASCADE]
    sql = f"DELETE FROM {model._meta.db_table} WHERE {dialect.in_list(column, 'ids')}"
    deleted = [pk for (pk,) in dialect.run(sql + (" RETURNING id" if children else ""), ids=ids)]
    for child in children:
        delete(child.related_model, deleted, child.field.column)
