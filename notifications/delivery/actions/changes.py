"""Changes deliveries and events from outside a worker: replay, cancel, fail, and make due now."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from notifications.content.catalogue import template_pins
from notifications.delivery.endings import cancel_in_flight, end_pending
from notifications.models import Delivery, DigestEntry, Event, Expansion
from notifications.models.notifications import SkipReason
from notifications.queue import wakeup
from notifications.queue.enqueue import enqueue
from notifications.recipients.skips import skip_unrouted
from notifications.rules.steps import Step
from notifications.sql import dialect
from notifications.states import ENDED, OPEN, EventStatus, Status
from notifications.stats import rollups

BATCH_SIZE = 1000
# This option marks an event that is replayed after it had notified some people. It lists the rules
# that had matched, or none if that is not known: a newer rule could notify those people again.
RESUMED_RULES = "resumed_rules"
ALREADY_SENT = "already_sent"


@dataclass(slots=True)
class CancelCounts:
    cancelled: int = 0
    # In flight or already sent. What is in flight will not be retried.
    too_late: int = 0


def _id_batches(deliveries: QuerySet[Delivery]) -> Iterator[list[Any]]:
    ids = deliveries.order_by("pk").values_list("pk", flat=True)
    batch = list(ids[:BATCH_SIZE])
    while batch:
        yield batch
        batch = list(ids.filter(pk__gt=batch[-1])[:BATCH_SIZE]) if len(batch) == BATCH_SIZE else []


def _lock(ids: list[Any], statuses: Any) -> QuerySet[Delivery]:
    """Lock the rows, waiting for any worker, and return those that still have such a status."""
    rows = Delivery.objects.filter(pk__in=ids, status__in=statuses).order_by("pk")
    locked_ids = list(rows.select_for_update().values_list("pk", flat=True))
    return Delivery.objects.filter(pk__in=locked_ids)


def _make_due(rows: QuerySet[Delivery], now: datetime, **values: Any) -> int:
    count = rows.update(status=Status.PENDING, due_at=now, **values)
    enqueue((key, now) for key in set(rows.values_list("lane_id", flat=True)))
    return count


def replayable(deliveries: QuerySet[Delivery], status: str = Status.FAILED) -> QuerySet[Delivery]:
    """The deliveries that a replay by filter takes: failed, and neither expired nor erased."""
    unexpired = Q(expires_at=None) | Q(expires_at__gt=timezone.now())
    failed = deliveries.filter(unexpired, status=status, event__erased=False)
    return failed.exclude(reason="expired")


def replay(deliveries: QuerySet[Delivery], *, current_template: bool = False) -> int:
    """Send ended deliveries again, under the same ids and with a fresh count of attempts."""
    count = 0
    for ids in _id_batches(deliveries):
        with dialect.queue_transaction() as now:
            rows = _lock(ids, ENDED)
            rollups.subtract_stored(rows)
            rows.filter(expires_at__lte=now).update(expires_at=None)
            expired = rows.filter(reason="expired")
            DigestEntry.objects.filter(delivery__in=expired).update(expires_at=None)
            if current_template:
                _use_current_templates(rows)
            reset = {"reason": "", "detail": "", "spent": 0, "cancelling": False}
            count += _make_due(rows, now, ended_at=None, digest_key=None, **reset)
    return count


def _use_current_templates(rows: QuerySet[Delivery]) -> None:
    for tenant_id, version, stored in rows.values_list(
        "tenant", "tenant__version", "step"
    ).distinct():
        step = Step.from_dict(stored)
        if pin := template_pins(tenant_id, version).get(step.template):
            current = replace(step, **{"layout_id": "", **pin})
            rows.filter(tenant=tenant_id, step=stored).update(step=current.to_dict())


def replay_event(event: Event) -> bool:
    """Have an event routed again, if its routing failed. Returns whether it had."""
    with dialect.write_transaction():
        # Locked before the event, as the expander locks them.
        list(event.expansions.select_for_update().order_by("pk").values_list("pk"))
        event.refresh_from_db(from_queryset=Event.objects.select_for_update())
        if event.status != EventStatus.FAILED:
            return False
        event.expansions.all().delete()
        event.skipped.all().delete()
        if event.notifications.exists():
            matched = [each["rule"] for each in event.decisions if each["matched"] and each["rule"]]
            event.options.setdefault(RESUMED_RULES, matched)
        event.status, event.reason, event.decisions = EventStatus.RECEIVED, "", []
        event.save(update_fields=["status", "reason", "decisions", "options"])
        transaction.on_commit(partial(wakeup.wake_workers, wakeup.ROUTE))
    return True


def recheck_quiet_hours(tenant_id: int, recipient: str) -> None:
    """Call after a change to a recipient, which may have changed their quiet hours or time zone."""
    held = Delivery.objects.filter(tenant=tenant_id, recipient=recipient, reason="quiet_hours")
    make_due_now(held)


def make_due_now(deliveries: QuerySet[Delivery]) -> None:
    """Make pending deliveries due now."""
    for ids in _id_batches(deliveries.filter(status=Status.PENDING)):
        with dialect.queue_transaction() as now:
            _make_due(_lock(ids, [Status.PENDING]), now)


def fail(
    deliveries: QuerySet[Delivery], reason: str, detail: str, *, keep_detail: bool = False
) -> None:
    for ids in _id_batches(deliveries.filter(status=Status.PENDING)):
        with dialect.queue_transaction() as now:
            rows = _lock(ids, [Status.PENDING])
            end_pending(rows, Status.FAILED, reason, detail, now, keep_detail=keep_detail)


def cancel(deliveries: QuerySet[Delivery]) -> CancelCounts:
    done = CancelCounts()
    for ids in _id_batches(deliveries.filter(status__in=OPEN)):
        with dialect.queue_transaction() as now:
            rows = _lock(ids, OPEN)
            done.too_late += cancel_in_flight(rows, "cancelled", "")
            done.cancelled += end_pending(rows, Status.CANCELLED, "cancelled", "", now)
    return done


def cancel_for_event(deliveries: QuerySet[Delivery], event_id: Any) -> CancelCounts:
    """Cancel one event's deliveries. A digest that has other events too only loses this one."""
    entries = DigestEntry.objects.filter(cancelled=False)
    is_shared = Exists(entries.filter(delivery=OuterRef("pk")).exclude(event=event_id))
    done = CancelCounts()
    for ids in _id_batches(deliveries.filter(status__in=OPEN)):
        with dialect.queue_transaction():
            rows = _lock(ids, OPEN)
            leaving = entries.filter(event=event_id, delivery__in=rows.filter(is_shared))
            done.too_late += leaving.filter(delivery__status=Status.SENDING).update(cancelled=True)
            done.cancelled += leaving.update(cancelled=True)
            unshared = cancel(rows.filter(~is_shared))
        done.cancelled += unshared.cancelled
        done.too_late += unshared.too_late
    return done


def prevent_resends(deliveries: QuerySet[Delivery]) -> None:
    """Mark what a cancel came too late for, so that no receipt has it or its fallback sent."""
    accepted = Q(status=Status.SENT, provider_id__isnull=False)
    for ids in _id_batches(deliveries.filter(accepted | Q(reason=ALREADY_SENT), cancelling=False)):
        with dialect.queue_transaction():
            _lock(ids, [Status.SENT, Status.SKIPPED]).update(cancelling=True)


def cancel_unrouted(event_ids: list[Any]) -> int:
    """Cancel events that are not yet routed. Waits for a router that has locked one of them."""
    unrouted = Event.objects.filter(pk__in=event_ids, status=EventStatus.RECEIVED).order_by("pk")
    with dialect.write_transaction():
        locked = list(unrouted.select_for_update().values_list("pk", flat=True))
        skip_unrouted(locked, SkipReason.CANCELLED)
        return _mark_cancelled(Event.objects.filter(pk__in=locked))


def stop_expansions(expansions: QuerySet[Expansion]) -> None:
    """Cancel the events whose topics are still being routed. Waits for a chunk in progress."""
    _mark_cancelled(Event.objects.filter(pk__in=expansions.values("event")))


def _mark_cancelled(events: QuerySet[Event]) -> int:
    with dialect.write_transaction():
        return events.update(status=EventStatus.CANCELLED, reason="cancelled")


def cancel_event(event: Event) -> CancelCounts:
    """Stop all of an event that has not started. Its status changes if anything was stopped."""
    event_row = Event.objects.filter(pk=event.pk)
    cancel_unrouted([event.pk])
    stop_expansions(event.expansions.all())
    with dialect.write_transaction():
        stopped = event.digest_entries.filter(delivery=None).delete()[0]
    # Twice: a push in flight may have become one delivery for each device during the first pass.
    stopped += sum(
        cancel_for_event(deliveries_of_event(event.pk), event.pk).cancelled for _ in range(2)
    )
    if stopped:
        _mark_cancelled(event_row)
    prevent_resends(Delivery.objects.filter(event=event.pk))
    left = event.digest_entries.filter(cancelled=True).values("delivery")
    sent = Q(status__in=(Status.SENT, Status.DELIVERED, Status.BOUNCED)) & ~Q(pk__in=left)
    too_late = deliveries_of_event(event.pk).filter(sent | Q(status=Status.SENDING))
    return CancelCounts(stopped, too_late.count())


def deliveries_of_event(event_id: Any) -> QuerySet[Delivery]:
    """An event's deliveries, with the digests that it has joined."""
    joined = DigestEntry.objects.filter(event=event_id, delivery__isnull=False).values("delivery")
    own = Delivery.objects.filter(event=event_id)
    if not joined.exists():
        return own
    return Delivery.objects.filter(pk__in=own.values("pk").union(joined))
