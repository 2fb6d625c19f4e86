"""Puts delivered in_app messages into their recipients' inboxes."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from channels_app.messages import Channel
from notifications.centre.live import bell
from notifications.delivery.results import Result
from notifications.models.notifications import InboxState
from notifications.sql import inboxes
from notifications.sql.deliveries import Claimed
from notifications.states import Status

UNREAD = InboxState.UNREAD.value


def receive(results: Sequence[Result], now: datetime) -> None:
    """Called in the transaction that records a batch of results, on every channel."""
    by_tenant: dict[int, dict[UUID, Claimed]] = {}
    for result in results:
        row = result.row
        if row.channel == Channel.IN_APP and result.status == Status.DELIVERED:
            by_tenant.setdefault(row.tenant_id, {})[row.notification_id] = row
    # In tenant order, so that two batches cannot deadlock.
    for tenant_id, rows in sorted(by_tenant.items()):
        _place(tenant_id, sorted(rows.values(), key=lambda row: (row.due_at, row.id)), now)
    if by_tenant:
        bell.ring_on_commit()


def _place(tenant_id: int, rows: list[Claimed], now: datetime) -> None:
    """A notification that comes again, by a replay or a later step, returns to the top, unread."""
    inbox_ids = inboxes.inbox_ids(tenant_id, {row.address for row in rows})
    numbers = inboxes.take_numbers(tenant_id, len(rows))
    placed = inboxes.lock_placed(row.notification_id for row in rows)
    arrived = []
    gains: dict[int, inboxes.Gain] = {}
    for number, row in zip(numbers, rows, strict=True):
        inbox_id, before = inbox_ids.get(row.address), placed.get(row.notification_id)
        if inbox_id is None or before is None:
            continue  # Deleted since the delivery was claimed.
        arrived.append(inboxes.Arrived(before.id, inbox_id, UNREAD, row.id, number, now))
        gain = gains.setdefault(inbox_id, inboxes.Gain(inbox_id))
        gain.unread_count += (before.inbox_id, before.inbox_state) != (inbox_id, UNREAD)
        gain.changed = number
    inboxes.place(arrived, list(gains.values()))
