"""Replays and cancels that someone asks for, in the API or the admin. Each is audited."""

from typing import Any

from notifications.delivery import control
from notifications.models import Delivery, Event
from notifications.sql import dialect
from tenants.api.problems import Problem
from tenants.writes import Author, audit

ERASED = "The event's data has been erased."


def replay(delivery: Delivery, author: Author, **options: Any) -> None:
    if delivery.event.erased:
        raise Problem(409, "erased", ERASED)
    with dialect.writing():
        if not control.replay(Delivery.objects.filter(pk=delivery.pk), **options):
            raise Problem(409, "not_ended", "Only a delivery that has ended can be replayed.")
        _audit(author, "replayed", delivery)


def cancel(delivery: Delivery, author: Author) -> control.Cancelled:
    with dialect.writing():
        done = control.cancel(Delivery.objects.filter(pk=delivery.pk))
        if not done.cancelled and not done.too_late:
            raise Problem(409, "ended", "Too late: it has already ended.")
        _audit(author, "cancelled", delivery)
    return done


def cancel_event(event: Event, author: Author) -> control.Cancelled:
    # First: the work takes several transactions, and may be cut short.
    with dialect.writing():
        _audit(author, "cancelled", event)
    return control.cancel_event(event)


def audit_selection(author: Author, action: str, filters: list[str]) -> None:
    with dialect.writing():
        audit(author, action, Delivery(), filters, name="by filter" if filters else "all")


def _audit(author: Author, action: str, subject: Delivery | Event) -> None:
    """By its id: a delivery's name holds an address, and the log outlives a recipient."""
    audit(author, action, subject, name=str(subject.pk))
