"""Serializes inbox items, and marks them as read or archived, and keeps the unread count."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Count, F, QuerySet, Value
from django.db.models.functions import Coalesce

from notifications.inbox.live import pubsub
from notifications.models import Feed, Inbox, Notification
from notifications.models.notifications import InboxState
from notifications.sql import dialect, inboxes
from tenants import jsontext

UNREAD, READ, ARCHIVED = InboxState.UNREAD, InboxState.READ, InboxState.ARCHIVED
# For each action: the states that it applies to, and the new state.
TRANSITIONS = {
    "read": ([UNREAD], READ),
    "unread": ([READ], UNREAD),
    "archive": ([UNREAD, READ], ARCHIVED),
    "unarchive": ([ARCHIVED], READ),
}
# Marking a whole inbox releases the feed's lock after each batch, so that new items can arrive.
BATCH_SIZE = 1000


def serialize_item(item: inboxes.Item) -> dict[str, Any]:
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


def mark(tenant_id: int, inbox_id: int, action: str, ids: Sequence[UUID]) -> int:
    """Applies the action and returns how many items changed. Ids of other inboxes are ignored."""
    states, target = TRANSITIONS[action]
    with dialect.queue_transaction() as now:
        (position,) = inboxes.reserve_feed_positions(tenant_id, 1)
        locked = inboxes.lock_item_states(ids).values()
        rows = [row for row in locked if row.inbox_id == inbox_id and row.inbox_state in states]
        if rows:
            read_at = None if target == UNREAD else Coalesce("read_at", Value(now))
            ids = [row.id for row in rows]
            Notification.objects.filter(pk__in=ids).update(inbox_state=target, read_at=read_at)
            delta = sum((target == UNREAD) - (row.inbox_state == UNREAD) for row in rows)
            _change_unread_count(inbox_id, delta, position)
    return len(rows)


def mark_all(tenant_id: int, inbox_id: int, action: str) -> int:
    """Marks the whole inbox, except items that arrive meanwhile: nobody has seen those."""
    head = Feed.objects.filter(pk=tenant_id).values_list("head", flat=True).first() or 0
    changed = 0
    for state in TRANSITIONS[action][0]:
        rows = Notification.objects.filter(inbox=inbox_id, inbox_state=state).order_by("-arrival")
        pairs, below = rows.values_list("pk", "arrival"), head + 1
        while batch := list(pairs.filter(arrival__lt=below)[:BATCH_SIZE]):
            changed += mark(tenant_id, inbox_id, action, [pk for pk, _ in batch])
            below = batch[-1][1] or 0
    return changed


def subtract_unread(tenant_id: int, notifications: QuerySet[Notification]) -> None:
    """Lowers unread counts. Call it just before deleting these, in the same transaction."""
    in_inboxes = notifications.filter(inbox__isnull=False).order_by()
    if not in_inboxes.exists():
        return
    (position,) = inboxes.reserve_feed_positions(tenant_id, 1)
    unread = in_inboxes.filter(inbox_state=UNREAD)
    for inbox_id, count in unread.values_list("inbox").annotate(Count("pk")):
        _change_unread_count(inbox_id, -count, position)


def _change_unread_count(inbox_id: int, delta: int, position: int) -> None:
    count = F("unread_count") + delta
    Inbox.objects.filter(pk=inbox_id).update(unread_count=count, changed=position, marked=position)
    pubsub.wake_on_commit()
