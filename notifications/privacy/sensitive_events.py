"""Erases a sensitive event's data once its deliveries have ended."""

from django.db.models import Exists, OuterRef, QuerySet

from notifications.models import Attachment, Delivery, Event, Expansion
from notifications.sql import dialect
from notifications.states import OPEN, EventStatus

BATCH_SIZE = 1000


def unerased_events() -> QuerySet[Event]:
    return Event.objects.filter(sensitive=True, erased=False)


def erase_sensitive_data() -> None:
    open_deliveries = Delivery.objects.filter(event=OuterRef("pk"), status__in=OPEN)
    expansions = Expansion.objects.filter(event=OuterRef("pk"))
    routed = unerased_events().exclude(status=EventStatus.RECEIVED)
    finished = routed.filter(~Exists(open_deliveries), ~Exists(expansions))
    while ids := list(finished.values_list("pk", flat=True)[:BATCH_SIZE]):
        with dialect.write_transaction():
            Attachment.objects.filter(event__in=ids).delete()
            Delivery.objects.filter(event__in=ids).exclude(person={}).update(person={})
            Event.objects.filter(pk__in=ids).update(data="{}", options={}, message={}, erased=True)
