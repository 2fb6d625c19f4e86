"""Whatever makes a delivery pending tells its lane, in the same transaction."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial

from django.db import transaction

from notifications import doorbell
from notifications.sql import lanes


def enqueue(due: Iterable[tuple[str, datetime | None]], left: Iterable[str] = ()) -> None:
    """`due` has a lane's key and a time for each row that is now pending there.

    `left` has a lane's key for each slot that is free again.
    """
    touches: dict[str, lanes.Touch] = {}
    for key, at in due:
        touch = touches.get(key) or touches.setdefault(key, _touch(key))
        if at and not (touch.due_at and touch.due_at <= at):
            touch.due_at = at
    for key in left:
        touch = touches.get(key) or touches.setdefault(key, _touch(key))
        touch.in_flight -= 1
    lanes.touch(touches.values())
    for channel in {touch.channel for touch in touches.values() if touch.due_at}:
        transaction.on_commit(partial(doorbell.ring, doorbell.deliver_queue(channel)))


def _touch(key: str) -> lanes.Touch:
    tenant_id, channel, config_id = key.split(":")
    return lanes.Touch(key, int(tenant_id), channel, int(config_id) if config_id else None)
