"""Changing deliveries from outside a worker: replay, cancel, fail, bring forward."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from notifications.console import rollups
from notifications.content.catalogue import pins_of
from notifications.delivery import status_events
from notifications.delivery.queueing import enqueue
from notifications.models import Delivery, DigestEntry, Event
from notifications.sql import dialect
from notifications.states import ENDED, OPEN, EventStatus, Status

CHUNK = 1000
PIN = ("version", "version_id", "layout_id")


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
    failed = deliveries.filter(unexpired, status=Status.FAILED, event__erased=False)
    return failed.exclude(reason="expired")


def replay(deliveries: QuerySet[Delivery], *, current_template: bool = False) -> int:
    """Send ended deliveries again, under the same ids and with a fresh count of attempts."""
    count = 0
    for ids in _chunks(deliveries):
        with dialect.working() as now:
            rows = _lock(ids, ENDED)
            rollups.take_back(rows)
            rows.filter(expires_at__lte=now).update(expires_at=None)
            DigestEntry.objects.filter(delivery__in=rows.filter(reason="expired")).update(
                expires_at=None
            )
            if current_template:
                _repin(rows)
            count += _make_due(
                rows,
                now,
                reason="",
                detail="",
                spent=0,
                cancelling=False,
                ended_at=None,
                digest_key=None,
            )
    return count


def _repin(rows: QuerySet[Delivery]) -> None:
    for tenant_id, version, step in rows.values_list(
        "tenant", "tenant__version", "step"
    ).distinct():
        if pin := pins_of(tenant_id, version).get(step.get("template", "")):
            unpinned = {name: value for name, value in step.items() if name not in PIN}
            rows.filter(tenant=tenant_id, step=step).update(step=unpinned | pin)


def reconsider_quiet_hours(tenant_id: int, recipient: str) -> None:
    """After a change to a recipient, whose quiet hours or time zone may now be others."""
    bring_forward(
        Delivery.objects.filter(tenant=tenant_id, recipient=recipient, reason="quiet_hours")
    )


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
            rollups.add_stored(rows)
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
            rollups.add_stored(rows)
    return done


def cancel_for(deliveries: QuerySet[Delivery], event_id: Any) -> Cancelled:
    """Cancel what was selected by its event. A digest that holds others only loses this one."""
    entries = DigestEntry.objects.filter(cancelled=False)
    is_shared = Exists(entries.filter(delivery=OuterRef("pk")).exclude(event=event_id))
    done = Cancelled()
    for ids in _chunks(deliveries.filter(status__in=OPEN)):
        with dialect.working():
            rows = _lock(ids, OPEN)
            leaving = entries.filter(event=event_id, delivery__in=rows.filter(is_shared))
            done.too_late += leaving.filter(delivery__status=Status.SENDING).update(cancelled=True)
            done.cancelled += leaving.update(cancelled=True)
            whole = cancel(rows.filter(~is_shared))
        done.cancelled += whole.cancelled
        done.too_late += whole.too_late
    return done


def cancel_unrouted(event_ids: list[Any]) -> int:
    """Waits for a router that has one of them in hand, so its deliveries are there afterwards."""
    return _mark_cancelled(Event.objects.filter(pk__in=event_ids, status=EventStatus.RECEIVED))


def _mark_cancelled(events: QuerySet[Event]) -> int:
    with dialect.writing():
        return events.update(status=EventStatus.CANCELLED, reason="cancelled")


def cancel_event(event: Event) -> Cancelled:
    """Once this returns, nothing more of it starts. Its status changes if anything was stopped."""
    itself = Event.objects.filter(pk=event.pk)
    cancel_unrouted([event.pk])
    # Likewise, this waits for the chunk of a large topic that is being expanded.
    _mark_cancelled(itself.filter(Exists(event.expansions.all())))
    with dialect.writing():
        stopped = event.digest_entries.filter(delivery=None).delete()[0]
    # Twice: a push in flight may have become one delivery for each device during the first pass.
    stopped += sum(cancel_for(of_event(event.pk), event.pk).cancelled for _ in range(2))
    if stopped:
        _mark_cancelled(itself)
    left = event.digest_entries.filter(cancelled=True).values("delivery")
    sent = Q(status__in=(Status.SENT, Status.DELIVERED, Status.BOUNCED)) & ~Q(pk__in=left)
    return Cancelled(stopped, of_event(event.pk).filter(sent | Q(status=Status.SENDING)).count())


def of_event(event_id: Any) -> QuerySet[Delivery]:
    """An event's deliveries, with the digests that it has joined."""
    joined = DigestEntry.objects.filter(event=event_id, delivery__isnull=False).values("delivery")
    if not joined.exists():
        return Delivery.objects.filter(event=event_id)
    return Delivery.objects.filter(
        pk__in=Delivery.objects.filter(event=event_id).values("pk").union(joined)
    )
