"""A step's `unless`: what became of the steps before it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from uuid import UUID

from channels_app.messages import DESTINATION_CHANNELS
from notifications.delivery.jobs import read_step
from notifications.models import Notification
from notifications.sql import timing
from notifications.states import OPEN, Status

REACHED = {"delivered": (Status.DELIVERED,), "sent": (Status.SENT, Status.DELIVERED)}
MOST_PEOPLE = 1000


def ask(step: Mapping[str, Any], event_id: UUID, notification_id: UUID) -> bool | None:
    """Whether an earlier step got that far; None while `unless: sent` cannot yet be told."""
    earlier = [
        row
        for row in timing.steps_of(event_id, _concerned(step, event_id, notification_id))
        if (read_step(row.step).get("index", 0) if row.step else row.step_index) < step["index"]
    ]
    if step["unless"] == "read":
        return any(row.read_at for row in earlier)
    if any(row.status in REACHED[step["unless"]] for row in earlier):
        return True
    undecided = any(row.status is None or row.status in OPEN for row in earlier)
    return None if undecided and step["unless"] == "sent" else False


def _concerned(step: Mapping[str, Any], event_id: UUID, own: UUID) -> list[UUID]:
    """A rule's webhook and chat steps share one notification, apart from each person's."""
    if not step.get("mixed"):
        return [own]
    others = Notification.objects.filter(event_id=event_id, rule=step["rule"])
    if step["channel"] not in DESTINATION_CHANNELS:
        others = others.filter(audience="")
    return [own, *others.values_list("pk", flat=True)[:MOST_PEOPLE]]


def look_again(waited: timedelta) -> float:
    """Soon at first, when most sends end; rarely once the earlier step is in long retries."""
    return min(max(waited.total_seconds() / 4, 0.2), 30)
