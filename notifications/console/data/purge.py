"""What retention and erasure share: telling what is finished, and deleting it."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from notifications.centre import inbox
from notifications.centre.search import forget
from notifications.delivery.queueing import enqueue
from notifications.models import Delivery, DigestEntry, Event, Expansion, Notification
from notifications.states import OPEN, EventStatus, Status

BATCH = 250
IS_OPEN = Q(status__in=OPEN)


def finished(events: QuerySet[Event], busy: Q = IS_OPEN) -> QuerySet[Event]:
    """Those that are fully routed and have no `busy` delivery, in a digest or of their own."""
    event = OuterRef("pk")
    digest = Delivery.objects.filter(busy, pk=OuterRef("delivery"))
    return events.exclude(status=EventStatus.RECEIVED).filter(
        ~Exists(Delivery.objects.filter(busy, event=event)),
        ~Exists(DigestEntry.objects.filter(Q(delivery=None) | Exists(digest), event=event)),
        ~Exists(Expansion.objects.filter(event=event)),
    )


def deliveries_of(notifications: Sequence[tuple[UUID, UUID]]) -> QuerySet[Delivery]:
    """Each notification is its id and its event's, by which the index finds its deliveries."""
    ids, events = zip(*notifications, strict=True)
    return Delivery.objects.filter(event__in=set(events), notification__in=ids)


def lock(deliveries: QuerySet[Delivery]) -> list[tuple[str, str]]:
    """Answers each one's status and lane, once any worker that holds it has let go."""
    return list(deliveries.order_by("pk").select_for_update().values_list("status", "lane"))


def delete_notifications(tenant_id: int, notifications: Sequence[tuple[UUID, UUID]]) -> None:
    """With all that hangs on them. Call in a transaction; it locks in the order workers do."""
    ids = [pk for pk, _ in notifications]
    rows, deliveries = Notification.objects.filter(pk__in=ids), deliveries_of(notifications)
    held = lock(deliveries)
    inbox.withdraw(tenant_id, rows)
    DigestEntry.objects.filter(tenant=tenant_id, notification__in=ids).delete()
    deliveries.only("pk").delete()
    rows.only("pk").delete()
    # A worker drops the result of a delivery that is gone, and would not free its place.
    enqueue((), left=(lane for status, lane in held if status == Status.SENDING))
    forget(ids)
