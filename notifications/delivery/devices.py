"""A push that was made with no device becomes one delivery for each that there is now."""

from typing import Any

from notifications.delivery.queueing import enqueue
from notifications.models import Delivery, Event
from notifications.models.fields import new_id
from notifications.sql import deliveries, dialect
from notifications.sql.deliveries import Claimed
from notifications.states import EventStatus, Status


def fan_out(row: Claimed, pushes: list[tuple[dict[str, Any], str]]) -> None:
    """The claimed row takes the first device, and is then put back to wait with the others."""
    (step, token), *others = pushes
    with dialect.working():
        # Locked, so that a cancel either comes first or sees the new rows.
        event = Event.objects.select_for_update().only("status").get(pk=row.event_id)
        held = deliveries.lock_claimed([row]).get(row.id)
        if not held:
            return
        Delivery.objects.filter(pk=row.id).update(step=step, address=token)
        if not (held.cancelling or event.status == EventStatus.CANCELLED):
            copy = Delivery.objects.get(pk=row.id)
            copy.status, copy.claim, copy.lease_until = Status.PENDING, None, None
            for copy.step, copy.address in others:
                copy.pk = new_id()
                copy.save(force_insert=True)
            enqueue([(row.lane_id, row.due_at)])
    row.address = token
