"""A sensitive event's data is kept only until its deliveries have ended."""

from django.db.models import Exists, OuterRef

from notifications.models import Attachment, Delivery, Event, Expansion
from notifications.sql import dialect
from notifications.states import OPEN, EventStatus

BATCH = 1000


def erase_spent() -> None:
    unerased = Event.objects.filter(sensitive=True, erased=False)
    if not unerased.exists():
        return
    open_deliveries = Delivery.objects.filter(event=OuterRef("pk"), status__in=OPEN)
    spent = unerased.exclude(status=EventStatus.RECEIVED).filter(
        ~Exists(open_deliveries), ~Exists(Expansion.objects.filter(event=OuterRef("pk")))
    )
    while ids := list(spent.values_list("pk", flat=True)[:BATCH]):
        with dialect.writing():
            Attachment.objects.filter(event__in=ids).delete()
            Delivery.objects.filter(event__in=ids).exclude(person={}).update(person={})
            Event.objects.filter(pk__in=ids).update(data="{}", options={}, message={}, erased=True)
