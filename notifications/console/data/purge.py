"""What retention and erasure share: telling what is finished, and deleting it."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db.models import CASCADE, Exists, Model, OuterRef, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from notifications.centre import inbox, indexing
from notifications.delivery.queueing import enqueue
from notifications.models import Delivery, DigestEntry, Event, Expansion, Notification
from notifications.sql import dialect
from notifications.states import OPEN, EventStatus, Status

BATCH = 500
IS_OPEN = Q(status__in=OPEN)


def batches(items: list[Any], size: int = 0) -> Iterator[list[Any]]:
    size = size or BATCH
    return (items[start : start + size] for start in range(0, len(items), size))


def finished(events: QuerySet[Event], busy: Q = IS_OPEN) -> QuerySet[Event]:
    """Those that are fully routed and have no `busy` delivery, in a digest or of their own."""
    event = OuterRef("pk")
    digest = Delivery.objects.filter(busy, pk=OuterRef("delivery"))
    return events.exclude(status=EventStatus.RECEIVED).filter(
        ~Exists(Delivery.objects.filter(busy, event=event)),
        ~Exists(DigestEntry.objects.filter(Q(delivery=None) | Exists(digest), event=event)),
        ~Exists(Expansion.objects.filter(event=event)),
    )


def deliveries_of(notification_ids: list[UUID], locking: str = "") -> list[Any]:
    """Each one's id, status, lane and `holds_slot`. The index finds them by way of their events."""
    sql = f"""SELECT d.id, d.status, d.lane_id, d.holds_slot FROM notifications_notification n
        CROSS JOIN notifications_delivery d WHERE {dialect.among("n.id", "ids")}
        AND d.event_id = n.event_id AND d.notification_id = n.id ORDER BY d.id {locking}"""
    return dialect.run(sql, ids=notification_ids)


def delete_notifications(tenant_id: int, ids: list[UUID], *, even_open: bool) -> None:
    """With all that hangs on them. Call in a transaction; it locks in the order workers do."""
    held = deliveries_of(ids, "FOR UPDATE OF d" if dialect.POSTGRES else "")
    if not even_open and any(status in OPEN for _, status, *_ in held):
        return
    inbox.withdraw(tenant_id, Notification.objects.filter(pk__in=ids))
    DigestEntry.objects.filter(tenant=tenant_id, notification__in=ids).delete()
    delete(Delivery, [pk for pk, *_ in held])
    delete(Notification, ids)
    # A worker drops the result of a delivery that is gone, and would not free its slot.
    enqueue((), left=(lane for _, status, lane, slot in held if slot and status == Status.SENDING))
    indexing.forget(ids)


def delete(model: type[Model], ids: list[Any], column: str = "id") -> None:
    """Cascades as Django does, but with one statement a table and no model instances."""
    if not ids:
        return
    relations: Any = get_candidate_relations_to_delete(model._meta)
    children = [each for each in relations if each.on_delete is CASCADE]
    sql = f"DELETE FROM {model._meta.db_table} WHERE {dialect.among(column, 'ids')}"
    gone = [pk for (pk,) in dialect.run(sql + (" RETURNING id" if children else ""), ids=ids)]
    for child in children:
        delete(child.related_model, gone, child.field.column)
