"""Previews an unsaved rule on recent events. Nothing is stored or sent."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.text import Truncator

from notifications.admin.deliveries import LARGE_EVENT_FIELDS
from notifications.models import Event
from notifications.preview.events import preview
from notifications.rules.catalogue import Rule
from notifications.states import Entrance, Status
from tenants.admin.display import Panel, badge, link, table, url_of

MAX_SCANNED = 1000
MAX_PREVIEWED = 20
MAX_ROWS_PER_EVENT = 10
MAX_SECONDS = 5
COLUMNS = ("Event", "Received", "To", "Channel", "Outcome", "Message, or why not")


def preview_panels(tenant_id: int, draft: Mapping[str, Any]) -> list[Panel]:
    deadline, rows, counts = time.monotonic() + MAX_SECONDS, [], []
    for event in _recent_events(tenant_id, draft)[:MAX_PREVIEWED]:
        result = preview(tenant_id, event.pk, draft)
        event_cells = (link(url_of(Event, event.pk), event.type), event.created_at)
        rows += [(*event_cells, *outcome) for outcome in _outcomes(result)]
        counts.append(len(result["rules"]))
        if time.monotonic() > deadline:
            break
    if not counts:
        return [Panel("", f"None of the latest {MAX_SCANNED:,} events has this type and source.")]
    title = f"It matches {sum(counts)} of the latest {len(counts)} of this type and source"
    return [table(title, COLUMNS, rows)]


def _recent_events(tenant_id: int, draft: Mapping[str, Any]) -> list[Event]:
    """Leaves out sensitive events, because a rule's condition could reveal their data."""
    rule = Rule((), event_type=draft.get("event_type", ""), source=draft.get("source", ""))
    events = Event.objects.filter(tenant=tenant_id).order_by("-pk")
    return [
        event
        for event in events.defer(*LARGE_EVENT_FIELDS)[:MAX_SCANNED]
        if not (event.sensitive or event.erased or event.entrance == Entrance.SEND)
        and rule.selects(event.type, event.source)
    ]


def _outcomes(result: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    if not result["deliveries"]:
        decision = next(iter(result["decisions"]), result)
        yield None, None, badge(decision["reason"] or "nobody"), decision.get("detail")
    for delivery in result["deliveries"][:MAX_ROWS_PER_EVENT]:
        content, would_send = delivery["content"] or {}, delivery["status"] == Status.PENDING
        why = delivery["detail"] or delivery["reason"]
        texts = [why, content.get("subject") or content.get("text")]
        yield (
            delivery["address"] or delivery["recipient"] or delivery["config"],
            delivery["channel"],
            badge("would go", "good") if would_send else badge(delivery["status"]),
            Truncator(" ".join(filter(None, texts))).chars(200),
        )
    if (more := result["delivery_count"] - MAX_ROWS_PER_EVENT) > 0:
        yield f"and {more:,} more", None, None, None
