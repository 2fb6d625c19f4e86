"""What the API and the admin show about a delivery: why it waits, and its content."""

from functools import reduce
from operator import or_
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.messages import Channel, Message, SourceEvent
from channels_app.providers.webhook import Webhook, encode_body
from notifications.delivery.lanes.holds import held_by_reason, hold_of, waiting_lanes
from notifications.models import Attempt, Delivery, Lane
from notifications.models.lanes import HoldReason
from notifications.rules.steps import Step
from notifications.states import Status

SCHEDULED = "scheduled"
# These holds are shown whatever reason a due delivery has of its own.
OVERRIDING_HOLDS = (HoldReason.TENANT_SUSPENDED, HoldReason.PAUSED, HoldReason.DAILY_CAP)
# These say nothing about a delivery that has fallen due, so any hold is shown instead.
OUTDATED_REASONS = ("", "digesting", "quiet_hours", "waiting_for_earlier")


def reason_of(delivery: Delivery) -> tuple[str, str]:
    """The reason code and detail. A lane's hold is looked up, not stored on each delivery.

    `has_reason` makes the same decision in SQL.
    """
    if delivery.status == Status.PENDING:
        if delivery.due_at > timezone.now():
            if not delivery.reason:
                return SCHEDULED, "It is not due yet."
        elif (hold := hold_of(delivery.lane, delivery.priority)) and (
            hold.reason in OVERRIDING_HOLDS or delivery.reason in OUTDATED_REASONS
        ):
            return hold.reason, hold.detail
    return delivery.reason, delivery.detail


def has_reason(reason: str, lanes: QuerySet[Lane]) -> Q:
    """Matches the deliveries of these lanes' tenants for which `reason_of` gives this reason."""
    shown = {
        hold: held if hold in OVERRIDING_HOLDS else held & Q(reason__in=OUTDATED_REASONS)
        for hold, held in held_by_reason(waiting_lanes(lanes)).items()
    }
    shown[SCHEDULED] = Q(status=Status.PENDING, reason="", due_at__gt=timezone.now())
    return shown.get(reason, Q()) | (Q(reason=reason) & ~reduce(or_, shown.values()))


def content_of(delivery: Delivery) -> dict[str, Any] | None:
    """What was sent. A webhook's body is not stored, so it is rebuilt from the event."""
    event = delivery.event
    if event.sensitive or event.erased:
        return None
    if delivery.channel != Channel.WEBHOOK or Step.from_dict(delivery.step).digest:
        return delivery.content
    source = SourceEvent(str(event.pk), event.type, event.source, event.created_at, event.data)
    return {"body": encode_body(Message(str(delivery.pk), Channel.WEBHOOK, "", source)).decode()}


def request_of(attempt: Attempt) -> str:
    """What an attempt sent. For a webhook it stores the headers, and the delivery has the body."""
    # An erased attempt has no request, and one from release 0.2.0 has its body after a blank line.
    if attempt.provider != Webhook.name or not attempt.request or "\n\n" in attempt.request:
        return attempt.request
    body = (content_of(attempt.delivery) or {}).get("body", "")
    return f"{attempt.request}\n\n{body[: settings.TIDINGS_MAX_KEPT_REPLY_BYTES]}".strip()
