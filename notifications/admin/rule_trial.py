"""Under the rule's form: who would have got what of recent events. Nothing is stored or sent."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.text import Truncator

from notifications.models import Event
from notifications.routing.preview import preview
from notifications.routing.rules import Rule
from notifications.states import Entrance, Status
from tenants.admin.display import Panel, badge, link, table, url_of

MOST_READ = 1000
MOST_TRIED = 20
MOST_AN_EVENT = 10
MOST_SECONDS = 5
HEAD = ("Event", "Received", "To", "Channel", "Outcome", "Message, or why not")


def try_out(tenant_id: int, draft: Mapping[str, Any]) -> list[Panel]:
    deadline, rows, counts = time.monotonic() + MOST_SECONDS, [], []
    for event in _recent(tenant_id, draft)[:MOST_TRIED]:
        answer = preview(tenant_id, event.pk, draft)
        about = (link(url_of(Event, event.pk), event.type), event.created_at)
        rows += [(*about, *outcome) for outcome in _outcomes(answer)]
        counts.append(len(answer["rules"]))
        if time.monotonic() > deadline:
            break
    if not counts:
        return [Panel("", f"None of the latest {MOST_READ:,} events has this type and source.")]
    title = f"It matches {sum(counts)} of the latest {len(counts)} of this type and source"
    return [table(title, HEAD, rows)]


def _recent(tenant_id: int, draft: Mapping[str, Any]) -> list[Event]:
    """Never a sensitive one: a condition could spell out its data."""
    rule = Rule((), event_type=draft.get("event_type", ""), source=draft.get("source", ""))
    events = Event.objects.filter(tenant=tenant_id).order_by("-pk")
    return [
        event
        for event in events.defer("data", "options", "message", "decisions")[:MOST_READ]
        if not (event.sensitive or event.erased or event.entrance == Entrance.SEND)
        and rule.selects(event.type, event.source)
    ]


def _outcomes(answer: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    if not answer["deliveries"]:
        made = next(iter(answer["decisions"]), answer)
        yield None, None, badge(made["reason"] or "nobody"), made.get("detail")
    for each in answer["deliveries"][:MOST_AN_EVENT]:
        content, goes = each["content"] or {}, each["status"] == Status.PENDING
        said = [each["detail"] or each["reason"], content.get("subject") or content.get("text")]
        yield (
            each["address"] or each["recipient"] or each["config"],
            each["channel"],
            badge("would go", "good") if goes else badge(each["status"]),
            Truncator(" ".join(filter(None, said))).chars(200),
        )
    if (more := answer["delivery_count"] - MOST_AN_EVENT) > 0:
        yield f"and {more:,} more", None, None, None
