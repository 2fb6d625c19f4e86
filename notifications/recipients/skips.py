"""Builds the records of the people and topics that are left out of an event."""

from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from notifications.models import Event, SkippedRecipient
from notifications.recipients.people import member_entries
from notifications.sql import dialect
from notifications.sql.deliveries import SkippedRow

MAX_EMAIL_LENGTH = 254


def skipped_row(tenant_id: int, event_id: UUID, rule: str, reason: str, entry: Any) -> SkippedRow:
    """`entry` is an entry of `to` that names one person or one topic."""
    given = {"id": entry} if isinstance(entry, str) else entry
    row = SkippedRow(tenant_id, event_id, rule, str(reason), given.get("id"))
    if row.recipient is None:
        # Lower case makes a few letters longer.
        row.email = given.get("email", "").lower()[:MAX_EMAIL_LENGTH] or None
        row.phone, row.topic = given.get("phone") or None, given.get("topic")
    return row


def with_members(tenant_id: int, entries: Iterable[Any]) -> Iterator[Any]:
    """The entries of `to`, with an entry for each member in place of `{"members": true}`."""
    for entry in entries:
        is_everyone = isinstance(entry, dict) and "members" in entry
        yield from member_entries(tenant_id) if is_everyone else [entry]


def skip_unrouted(event_ids: list[UUID], reason: str) -> None:
    """Records everyone in the `to` of events that will not be routed. They must be locked."""
    if not event_ids:
        return
    options: Any
    rows: list[SkippedRow] = []
    events = Event.objects.filter(pk__in=event_ids).values_list("tenant", "pk", "options")
    for tenant_id, event_id, options in events:
        entries = with_members(tenant_id, options.get("to", ()))
        rows += (skipped_row(tenant_id, event_id, "", reason, entry) for entry in entries)
    dialect.insert(SkippedRecipient, rows)
