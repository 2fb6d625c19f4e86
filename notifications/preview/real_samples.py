"""A tenant's real events and recipients, as the sample of a template's preview.

They are read for each preview and never stored with the template, where erasure and retention
would not find them. A template can keep only a copy with made-up values.
"""

import re
from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from notifications.content.samples import MAX_SAMPLE_DEPTH
from notifications.models import Event
from notifications.recipients.people import RecipientDirectory
from notifications.recipients.redaction import redact_text
from notifications.sql import events
from notifications.sql.events import EventRow
from tenants import jsontext
from tenants.addresses import search_forms

TEST_EVENT_TYPE = "tidings.test"
MAX_SCANNED = 1000
MAX_OFFERED = 50
EVENTS_PER_TYPE = 3
MAX_COPIED_ITEMS = 3
# A made-up value for each kind of text that a filter or a link depends on.
MADE_UP_TEXTS = {
    r"": "",
    r"\d{4}-\d\d-\d\d": "2030-01-15",
    r"\d{4}-\d\d-\d\d[T ]\d\d:.*": "2030-01-15T09:30:00Z",
    r"-?\d+": "42",
    r"-?\d+\.\d+": "12.5",
    r"[A-Z]{3}": "EUR",
    r"https?://.*": "https://example.com/",
    r"[^@\s]+@[^@\s]+": "someone@example.com",
}


class EventSummary(NamedTuple):
    id: UUID
    type: str
    source: str
    created_at: datetime


def recent_events(tenant_id: int) -> list[EventSummary]:
    """The latest few events of each type, newest first."""
    seen, found = Counter[str](), []
    for event in _scan(_events_of(tenant_id)):
        seen[event.type] += 1
        if seen[event.type] <= EVENTS_PER_TYPE:
            found.append((seen[event.type], event))
    # If there are too many, each type's latest event is kept before any type's second.
    kept = sorted(found, key=lambda pair: pair[0])[:MAX_OFFERED]
    return sorted((event for _, event in kept), reverse=True)


def load_events(tenant_id: int, event_id: UUID, count: int) -> list[EventRow]:
    """The event and earlier ones of its type and source, oldest first. Empty if it is not shown."""
    earlier = _scan(_events_of(tenant_id).filter(pk__lte=event_id))
    if not earlier or (chosen := earlier[0]).id != event_id:
        return []
    ids = [e.id for e in earlier if (e.type, e.source) == (chosen.type, chosen.source)][:count]
    rows = sorted(events.load(ids, options=False).values(), key=lambda row: row.id)
    # A template could disguise a link from the admin's middleware, so none reaches it.
    return [msgspec.structs.replace(row, data=redact_text(row.data)) for row in rows]


def load_recipient(tenant_id: int, key: str) -> dict[str, Any] | None:
    person = RecipientDirectory([(tenant_id, key)]).person(tenant_id, key, {})
    return jsontext.loads(redact_text(jsontext.dumps(person.fields))) if person.stored else None


def _events_of(tenant_id: int) -> QuerySet[Event]:
    return Event.objects.filter(tenant=tenant_id).order_by("-pk")


def _scan(rows: QuerySet[Event]) -> list[EventSummary]:
    """Filters after the limit, so that a flood of sensitive events cannot make the query slow."""
    latest = rows.values_list("sensitive", "erased", *EventSummary._fields)[:MAX_SCANNED]
    found = (EventSummary(*row) for sensitive, erased, *row in latest if not (sensitive or erased))
    return [event for event in found if event.type != TEST_EVENT_TYPE]


def with_made_up_values(value: Any, name: str = "text", depth: int = 2) -> Any:
    """A copy with the same fields and types. Only true, false and null stay as they are."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        matching = (text for kind, text in MADE_UP_TEXTS.items() if re.fullmatch(kind, value))
        return next(matching, f"Sample {name}")
    if not isinstance(value, dict | list):
        return 42 if isinstance(value, int) else 12.5
    if depth > MAX_SAMPLE_DEPTH:
        return None
    if isinstance(value, list):
        return [with_made_up_values(item, name, depth + 1) for item in value[:MAX_COPIED_ITEMS]]
    return {
        key: with_made_up_values(item, key, depth + 1)
        for key, item in value.items()
        # A key that is an email address or a phone number is personal data too.
        if not search_forms(key, ())
    }
