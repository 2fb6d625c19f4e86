"""A tenant's dead letters: its failed deliveries by cause, and events whose routing failed."""

from dataclasses import dataclass
from typing import Any

from notifications.models import Delivery, Event
from notifications.states import EventStatus, Status

# Only this many of the newest are grouped, so the work does not grow with the table.
MAX_GROUPED = 5000


@dataclass(slots=True)
class Cause:
    # The ORM lookups that find its deliveries.
    filters: dict[str, str]
    newest_id: Any
    count: int = 0


def causes_of(tenant_id: int) -> tuple[list[Cause], bool]:
    """Return the causes, most common first, and whether older dead letters were left out."""
    failed = Delivery.objects.filter(tenant=tenant_id, status=Status.FAILED).order_by("-pk")
    rows = list(failed.values_list("pk", "reason", "channel", "config")[: MAX_GROUPED + 1])
    causes: dict[tuple[str, str, str], Cause] = {}
    for pk, reason, channel, config in rows[:MAX_GROUPED]:
        if (key := (reason, channel, config)) not in causes:
            causes[key] = Cause({"reason": reason, "channel": channel, "config": config}, pk)
        causes[key].count += 1
    return sorted(causes.values(), key=lambda cause: -cause.count), len(rows) > MAX_GROUPED


def failed_events(tenant_id: int, limit: int) -> list[Event]:
    """The newest events whose routing failed. The first decision of each says why."""
    failed = Event.objects.filter(tenant=tenant_id, status=EventStatus.FAILED).order_by("-pk")
    return list(failed.defer("data", "options", "message")[:limit])
