"""A tenant's dead letters, grouped by why they failed."""

from dataclasses import dataclass
from typing import Any

from notifications.models import Delivery
from notifications.states import Status

# Only this many of the newest are grouped, so the work does not grow with the table.
MOST_GROUPED = 5000


@dataclass(slots=True)
class Cause:
    # The look-ups that find its deliveries.
    filters: dict[str, str]
    newest_id: Any
    count: int = 0


def causes_of(tenant_id: int) -> tuple[list[Cause], bool]:
    """The commonest first, and whether older dead letters were left out."""
    failed = Delivery.objects.filter(tenant=tenant_id, status=Status.FAILED).order_by("-pk")
    rows = list(failed.values_list("pk", "reason", "channel", "config")[: MOST_GROUPED + 1])
    causes: dict[tuple[str, str, str], Cause] = {}
    for pk, reason, channel, config in rows[:MOST_GROUPED]:
        if (key := (reason, channel, config)) not in causes:
            causes[key] = Cause({"reason": reason, "channel": channel, "config": config}, pk)
        causes[key].count += 1
    return sorted(causes.values(), key=lambda cause: -cause.count), len(rows) > MOST_GROUPED
