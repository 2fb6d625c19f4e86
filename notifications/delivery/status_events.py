"""Status webhooks: a change of status becomes an event for the configs that subscribe."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from django.db import transaction

from channels_app.configs import configs_of
from channels_app.messages import Channel
from notifications import doorbell
from notifications.intake.accept import event_row
from notifications.models import Delivery, Event
from notifications.sql import dialect, events
from notifications.states import Entrance

SOURCE = "tidings"


def announce(changes: Iterable[tuple[int, Any, Any]]) -> None:
    """Each change is (the tenant's version, the delivery, its new state). Call in a transaction."""
    rows, now = [], datetime.now(UTC)
    for version, delivery, state in changes:
        subscribers = configs_of(delivery.tenant_id, version).subscribers
        kind = f"delivery.{state.status}"
        if subscribers and any(kind in config.status_events for config in subscribers):
            data = {
                "id": delivery.id,
                "event": delivery.event_id,
                "recipient": delivery.recipient,
                "channel": delivery.channel,
                **{
                    name: getattr(state, name) for name in ("address", "status", "reason", "detail")
                },
            }
            event = {"type": kind, "source": SOURCE, "data": data, "channel": Channel.WEBHOOK}
            rows.append(event_row(delivery.tenant_id, Entrance.STATUS, event, now))
    if dialect.insert(Event, rows):
        transaction.on_commit(partial(doorbell.ring, doorbell.ROUTE))


def announce_stored(ids: Iterable[Any]) -> None:
    changed = list(
        Delivery.objects.filter(pk__in=ids)
        .exclude(event__entrance=Entrance.STATUS)
        .defer("content")
    )
    if changed:
        versions = events.versions({delivery.tenant_id for delivery in changed})
        announce((versions[delivery.tenant_id], delivery, delivery) for delivery in changed)
