"""Puts delivered in_app messages into their recipients' inboxes."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from channels_app.messages import Channel
from notifications.inbox.live import pubsub
from notifications.models.notifications import InboxState
from notifications.sql import inboxes
from notifications.sql.deliveries import ClaimedDelivery

UNREAD = InboxState.UNREAD.value


def add_to_inboxes(delivered: Iterable[ClaimedDelivery], now: datetime) -> None:
    """Adds the in_app deliveries to inboxes. Call it in the transaction that records them."""
    by_tenant: dict[int, dict[UUID, ClaimedDelivery]] = {}
    for row in delivered:
        if row.channel == Channel.IN_APP:
            by_tenant.setdefault(row.tenant_id, {})[row.notification_id] = row
    # In tenant order, so that two batches cannot deadlock.
    for tenant_id, rows in sorted(by_tenant.items()):
        _add_for_tenant(tenant_id, sorted(rows.values(), key=lambda row: (row.due_at, row.id)), now)
    if by_tenant:
        pubsub.wake_on_commit()


def _add_for_tenant(tenant_id: int, rows: list[ClaimedDelivery], now: datetime) -> None:
    """A notification delivered again, by a replay or a later step, moves to the top as unread."""
    inbox_ids = inboxes.inbox_ids(tenant_id, {row.address for row in rows})
    positions = inboxes.reserve_feed_positions(tenant_id, len(rows))
    states = inboxes.lock_item_states(row.notification_id for row in rows)
    arrivals = []
    changes: dict[int, inboxes.InboxChange] = {}
    for position, row in zip(positions, rows, strict=True):
        inbox_id, before = inbox_ids.get(row.address), states.get(row.notification_id)
        if inbox_id is None or before is None:
            continue  # Deleted since the delivery was claimed.
        arrivals.append(inboxes.ArrivalRow(before.id, inbox_id, UNREAD, row.id, position, now))
        change = changes.setdefault(inbox_id, inboxes.InboxChange(inbox_id))
        change.unread_count += (before.inbox_id, before.inbox_state) != (inbox_id, UNREAD)
        change.changed = position
    inboxes.save_arrivals(arrivals, list(changes.values()))
