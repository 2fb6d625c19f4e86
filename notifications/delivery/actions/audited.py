"""Replays and cancels that come from the API or the admin, each with its audit log entry."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from notifications.delivery.actions import changes
from notifications.models import Delivery, Erasure, Event
from notifications.sql import dialect
from tenants.api.problems import Problem
from tenants.writes import Author, audit

ERASED = "The event's data has been erased."


def replay(delivery: Delivery, author: Author, **options: Any) -> None:
    if delivery.event.erased:
        raise Problem(409, "erased", ERASED)
    with dialect.write_transaction():
        if not changes.replay(Delivery.objects.filter(pk=delivery.pk), **options):
            raise Problem(409, "not_ended", "Only a delivery that has ended can be replayed.")
        _audit(author, "replayed", delivery)


def replay_event(event: Event, author: Author) -> None:
    with dialect.write_transaction():
        if not changes.replay_event(event):
            raise Problem(409, "not_failed", "Only an event whose routing failed can be replayed.")
        # Checked while the event is locked. Raising undoes the replay.
        if event.erased or Erasure.objects.filter(event=event).exists():
            raise Problem(409, "erased", ERASED)
        if _is_past_retention(event):
            raise Problem(409, "erased", "The event is older than the tenant's retention period.")
        _audit(author, "replayed", event)


def _is_past_retention(event: Event) -> bool:
    """Pruning deletes notifications first, and without them a replay would notify people twice."""
    days, due_at = event.tenant.retention_days, event.send_at or event.created_at
    return bool(days and max(due_at, event.created_at) < timezone.now() - timedelta(days=days))


def cancel(delivery: Delivery, author: Author) -> changes.CancelCounts:
    with dialect.write_transaction():
        done = changes.cancel(Delivery.objects.filter(pk=delivery.pk))
        if not done.cancelled and not done.too_late:
            raise Problem(409, "ended", "Too late: it has already ended.")
        _audit(author, "cancelled", delivery)
    return done


def cancel_event(event: Event, author: Author) -> changes.CancelCounts:
    # Audit first, because the cancel takes several transactions and may be interrupted.
    with dialect.write_transaction():
        _audit(author, "cancelled", event)
    return changes.cancel_event(event)


def audit_bulk_action(author: Author, action: str, filters: list[str]) -> None:
    with dialect.write_transaction():
        audit(author, action, Delivery(), filters, name="by filter" if filters else "all")


def _audit(author: Author, action: str, subject: Delivery | Event) -> None:
    """Log only the id: a delivery's name holds an address, and the log outlives an erasure."""
    audit(author, action, subject, name=str(subject.pk))
