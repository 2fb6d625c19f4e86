"""What an inbox shows, and the changes to its read state."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, F, QuerySet, Value
from django.db.models.functions import Coalesce

from notifications.centre.live import bell
from notifications.models import Feed, Inbox, Notification
from notifications.models.notifications import InboxState
from notifications.sql import dialect, inboxes
from tenants import jsontext

UNREAD, READ, ARCHIVED = InboxState.UNREAD, InboxState.READ, InboxState.ARCHIVED
# For each mark, the states that it changes and what they become.
MARKS = {
    "read": ([UNREAD], READ),
    "unread": ([READ], UNREAD),
    "archive": ([UNREAD, READ], ARCHIVED),
    "unarchive": ([ARCHIVED], READ),
}
# Marking a whole inbox lets go of the feed after this many, so that arrivals go on.
CHUNK = 1000


def shown(item: inboxes.Item) -> dict[str, Any]:
    content = jsontext.loads(item.content or "{}")
    return {
        "id": item.id,
        "event": item.event_id,
        "type": item.type or "",
        "source": item.source or "",
        "category": item.category,
        **{part: content.get(part, "") for part in ("subject", "text", "url")},
        "read": item.state != UNREAD,
        "read_at": item.read_at,
        "archived": item.state == ARCHIVED,
        "created_at": item.arrived_at,
    }


def unread_count(inbox_id: int) -> int:
    return Inbox.objects.filter(pk=inbox_id).values_list("unread_count", flat=True).first() or 0


def mark(tenant_id: int, inbox_id: int, how: str, ids: Sequence[UUID]) -> int:
    """Answers how many changed. Ids from outside the inbox change nothing."""
    states, target = MARKS[how]
    with dialect.working() as now:
        (number,) = inboxes.take_numbers(tenant_id, 1)
        rows = [
            row
            for row in inboxes.lock_placed(ids).values()
            if row.inbox_id == inbox_id and row.inbox_state in states
        ]
        if rows:
            _move([row.id for row in rows], target, now)
            gain = sum((target == UNREAD) - (row.inbox_state == UNREAD) for row in rows)
            _count(inbox_id, gain, number)
    return len(rows)


def mark_all(tenant_id: int, inbox_id: int, how: str) -> int:
    """What arrives meanwhile is left alone: nobody has seen it."""
    head = Feed.objects.filter(pk=tenant_id).values_list("head", flat=True).first() or 0
    changed = 0
    for state in MARKS[how][0]:
        rows = Notification.objects.filter(inbox=inbox_id, inbox_state=state).order_by("-arrival")
        below = head + 1
        while chunk := list(rows.filter(arrival__lt=below).values_list("pk", "arrival")[:CHUNK]):
            changed += mark(tenant_id, inbox_id, how, [pk for pk, _ in chunk])
            below = chunk[-1][1] or 0
    return changed


def withdraw(tenant_id: int, notifications: QuerySet[Notification]) -> None:
    """Keeps unread counts right. Call it in the transaction that deletes these, beforehand."""
    held = notifications.filter(inbox__isnull=False).order_by()
    if not held.exists():
        return
    (number,) = inboxes.take_numbers(tenant_id, 1)
    for inbox_id, count in (
        held.filter(inbox_state=UNREAD).values_list("inbox").annotate(Count("pk"))
    ):
        _count(inbox_id, -count, number)


def _move(ids: list[UUID], target: InboxState, now: datetime) -> None:
    read_at = None if target == UNREAD else Coalesce("read_at", Value(now))
    Notification.objects.filter(pk__in=ids).update(inbox_state=target, read_at=read_at)


def _count(inbox_id: int, gain: int, number: int) -> None:
    Inbox.objects.filter(pk=inbox_id).update(
        unread_count=F("unread_count") + gain, changed=number, marked=number
    )
    bell.ring_on_commit()
