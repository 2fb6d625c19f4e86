"""What must happen whenever a delivery ends: it is counted, and status webhooks are told."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Case, F, QuerySet, TextField, Value, When
from django.db.models.functions import Concat, Trim
from msgspec import Struct

from channels_app.configs import configs_of
from channels_app.messages import Channel
from notifications.models import Delivery, Event
from notifications.models.fields import new_id
from notifications.queue import wakeup
from notifications.sql import dialect
from notifications.sql.events import EventRow
from notifications.states import Entrance, Status
from notifications.stats import rollups
from tenants import jsontext

COLUMNS = (
    "id", "tenant_id", "event_id", "lane_id", "recipient", "channel", "address", "status", "reason",
    "detail", "due_at", "ended_at", "version",
)  # fmt: skip
EVENT_OPTIONS = jsontext.dumps({"step": {"channel": Channel.WEBHOOK.value}})


class StatusChange(Struct, frozen=True):
    # Any row with the delivery's identifying columns, and any row with its new state.
    delivery: Any
    state: Any
    # None if the delivery is itself a status webhook, which causes no further status event.
    tenant_version: int | None


def report_changes(changes: Sequence[StatusChange], before: Sequence[Any] | None = None) -> None:
    """Call in the transaction that stores the changes.

    `before` has the earlier states of deliveries that may have been counted already.
    """
    rollups.add((c.state for c in changes), None if before is None else rollups.count_ended(before))
    if dialect.insert(Event, [_status_event(c) for c in changes if _is_subscribed(c)]):
        transaction.on_commit(partial(wakeup.wake_workers, wakeup.ROUTE))


def end_pending(
    locked: QuerySet[Delivery],
    status: str,
    reason: str,
    detail: str,
    now: datetime,
    *,
    keep_detail: bool = False,
) -> int:
    """End those of the locked deliveries that are pending, and return how many they were.

    With `keep_detail`, the detail that each one had, such as its last error, follows the new one.
    """
    joined = Trim(Concat(Value(detail), F("detail"), output_field=TextField()))
    text = joined if keep_detail else detail
    pending = locked.filter(status=Status.PENDING)
    count = pending.update(status=status, reason=reason, detail=text, ended_at=now)
    version = Case(When(event__entrance=Entrance.STATUS, then=None), default=F("tenant__version"))
    rows = locked.filter(status=status).annotate(version=version).values_list(*COLUMNS, named=True)
    report_changes([StatusChange(row, row, row.version) for row in rows])
    return count


def cancel_in_flight(locked: QuerySet[Delivery], reason: str, detail: str) -> int:
    """Those that are being sent will not be retried, but cancelled with this reason and detail."""
    in_flight = locked.filter(status=Status.SENDING)
    return in_flight.update(cancelling=True, reason=reason, detail=detail)


def _is_subscribed(change: StatusChange) -> bool:
    if change.tenant_version is None:
        return False
    configs = configs_of(change.delivery.tenant_id, change.tenant_version).subscribers
    status = change.state.status
    return bool(configs) and any(f"delivery.{status}" in c.status_events for c in configs)


def _status_event(change: StatusChange) -> EventRow:
    delivery, state = change.delivery, change.state
    data = {
        "id": delivery.id,
        "event": delivery.event_id,
        "recipient": delivery.recipient,
        "channel": delivery.channel,
        **{name: getattr(state, name) for name in ("address", "status", "reason", "detail")},
    }
    encoded = jsontext.encode(data)
    return EventRow(
        id=new_id(),
        tenant_id=delivery.tenant_id,
        entrance=Entrance.STATUS.value,
        type=f"delivery.{state.status}",
        source="tidings",
        data=encoded.decode(),
        options=EVENT_OPTIONS,
        size=len(encoded) + len(EVENT_OPTIONS),
        created_at=datetime.now(UTC),
    )
