"""Updates lanes, and wakes workers, when deliveries become pending."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import partial

from django.db import transaction

from notifications.models.lanes import LaneKey
from notifications.queue import wakeup
from notifications.sql import lanes


def enqueue(due: Iterable[tuple[str, datetime | None]], freed_slots: Iterable[str] = ()) -> None:
    """Call in the transaction that makes deliveries pending, or workers will not find them.

    `due` has a lane's key and a due time for each delivery; the time is None if it has ended.
    `freed_slots` has a lane's key for each slot that is free again.
    """
    freed = Counter(freed_slots)
    earliest: dict[str, datetime | None] = dict.fromkeys(freed)
    for key, at in due:
        known = earliest.get(key)
        earliest[key] = known if known and not (at and at < known) else at
    changes = []
    for key, at in earliest.items():
        tenant_id, channel, config_id, _ = LaneKey.parse(key)
        changes.append(lanes.LaneChange(key, tenant_id, channel, config_id, at, at, -freed[key]))
    lanes.apply_changes(changes)
    for channel in {change.channel for change in changes if change.due_at}:
        transaction.on_commit(partial(wakeup.wake_workers, wakeup.deliver_queue(channel)))
