"""Splits a push that was routed without a device into one delivery for each current device."""

from notifications.models import Delivery, Event
from notifications.models.fields import new_id
from notifications.queue.enqueue import enqueue
from notifications.rules.steps import Step
from notifications.sql import deliveries, dialect
from notifications.sql.deliveries import ClaimedDelivery
from notifications.states import EventStatus, Status


def fan_out(row: ClaimedDelivery, pushes: list[tuple[Step, str]]) -> None:
    """The claimed row gets the first device, and a new pending row is made for each other one."""
    (step, token), *others = pushes
    with dialect.queue_transaction():
        # Locked, so that a cancel either comes first or sees the new rows.
        event = Event.objects.select_for_update().only("status").get(pk=row.event_id)
        state = deliveries.lock_claimed([row]).get(row.id)
        if not state:
            return
        Delivery.objects.filter(pk=row.id).update(step=step.to_dict(), address=token)
        if not (state.cancelling or event.status == EventStatus.CANCELLED):
            copy = Delivery.objects.get(pk=row.id)
            copy.status, copy.claim, copy.lease_until = Status.PENDING, None, None
            for other_step, other_token in others:
                copy.pk, copy.step, copy.address = new_id(), other_step.to_dict(), other_token
                copy.save(force_insert=True)
            enqueue([(row.lane_id, row.due_at)])
    row.address = token
