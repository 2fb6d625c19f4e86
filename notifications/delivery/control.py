"""Changing deliveries from outside a worker: replay, cancel, fail, bring forward."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from notifications.delivery import status_events
from notifications.delivery.queueing import enqueue
from notifications.models import Delivery, Event
from notifications.sql import dialect
from notifications.states import ENDED, OPEN, EventStatus, Status

CHUNK = 1000


@dataclass(slots=True)
class Cancelled:
    cancelled: int = 0
    # In flight or already sent. What is in flight will not be retried.
    too_late: int = 0


def _chunks(deliveries: QuerySet[Delivery]) -> Iterator[list[Any]]:
    ids = deliveries.order_by("pk").values_list("pk", flat=True)
    chunk = list(ids[:CHUNK])
    while chunk:
        yield chunk
        chunk = list(ids.filter(pk__gt=chunk[-1])[:CHUNK]) if len(chunk) == CHUNK else []


def _lock(ids: list[Any], statuses: Any) -> QuerySet[Delivery]:
    """Those that still have one of the statuses, once any worker that holds them has let go."""
    rows = Delivery.objects.filter(pk__in=ids, status__in=statuses).order_by("pk")
    return Delivery.objects.filter(
        pk__in=list(rows.select_for_update().values_list("pk", flat=True))
    )


def _make_due(rows: QuerySet[Delivery], now: datetime, **values: Any) -> int:
    count = rows.update(status=Status.PENDING, due_at=now, **values)
    enqueue((key, now) for key in set(rows.values_list("lane_id", flat=True)))
    return count


def replayable(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    """What a replay by filter takes: what failed, and has neither expired nor been erased."""
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    return deliveries.filter(unexpired, status=Status.FAILED, event__erased=False)


def replay(deliveries: QuerySet[Delivery]) -> int:
    """Send ended deliveries again, under the same ids and with a fresh count of attempts."""
    count = 0
    for ids in _chunks(deliveries):
        with dialect.working() as now:
            rows = _lock(ids, ENDED)
            rows.filter(expires_at__lte=now).update(expires_at=None)
            count += _make_due(
                rows, now, reason="", detail="", spent=0, cancelling=False, ended_at=None
            )
    return count


def bring_forward(deliveries: QuerySet[Delivery]) -> None:
    """Make pending deliveries due now."""
    for ids in _chunks(deliveries.filter(status=Status.PENDING)):
        with dialect.working() as now:
            _make_due(_lock(ids, [Status.PENDING]), now)


def fail(deliveries: QuerySet[Delivery], reason: str, detail: Any) -> None:
    for ids in _chunks(deliveries.filter(status=Status.PENDING)):
        with dialect.working() as now:
            rows = _lock(ids, [Status.PENDING])
            rows.update(status=Status.FAILED, reason=reason, detail=detail, ended_at=now)
            status_events.announce_stored(rows.values_list("pk", flat=True))


def cancel(deliveries: QuerySet[Delivery]) -> Cancelled:
    done = Cancelled()
    for ids in _chunks(deliveries.filter(status__in=OPEN)):
        with dialect.working() as now:
            rows = _lock(ids, OPEN)
            done.too_late += rows.filter(status=Status.SENDING).update(cancelling=True)
            done.cancelled += rows.filter(status=Status.PENDING).update(
                status=Status.CANCELLED, reason="cancelled", detail="", ended_at=now
            )
    return done


def cancel_event(event: Event) -> Cancelled:
    """Once this returns, nothing more of the event starts."""
    # The update waits for a router that has the event in hand, so its deliveries are seen below.
    with dialect.writing():
        Event.objects.filter(pk=event.pk).update(status=EventStatus.CANCELLED, reason="cancelled")
    done = cancel(event.deliveries.all())
    gone = (Status.SENDING, Status.SENT, Status.DELIVERED, Status.BOUNCED)
    done.too_late = event.deliveries.filter(status__in=gone).count()
    return done
