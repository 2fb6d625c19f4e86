"""A delivery as people are shown it: why it waits, and what it said."""

from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone

from channels_app.messages import Channel, Message, SourceEvent
from channels_app.providers.webhook import body_of
from notifications.delivery import caps
from notifications.models import Delivery, Lane
from notifications.states import Priority, Status


def hold_of(lane: Lane, priority: int = Priority.NORMAL) -> tuple[str, str] | None:
    """Why the lane is held, as a reason and a sentence."""
    try:
        config = lane.config
    except ObjectDoesNotExist:
        config = None
    if lane.tenant.suspended:
        return "tenant_suspended", "The tenant is suspended."
    if config and config.active and config.paused:
        return "paused", f"The config {config.key} is paused."
    if capped := caps.hold_of(lane, priority):
        return capped
    if lane.trouble:
        return lane.trouble, lane.detail
    if lane.limited_until > timezone.now():
        return "rate_limited", "It waits for the config's rate limit."
    return None


def reason_of(delivery: Delivery) -> tuple[str, str]:
    """A pending delivery's reason may be its lane's, which is not written on each row."""
    if delivery.status == Status.PENDING:
        hold = hold_of(delivery.lane, delivery.priority)
        if hold and hold[0] == caps.REASON:
            if delivery.due_at <= timezone.now():
                return hold
            hold = None
        if hold and (hold[0] in ("tenant_suspended", "paused") or not delivery.reason):
            return hold
        if not delivery.reason and delivery.due_at > timezone.now():
            return "scheduled", "It is not due yet."
    return delivery.reason, delivery.detail


def content_of(delivery: Delivery) -> dict[str, Any] | None:
    """A webhook's body is not stored again: it is made from the event."""
    event = delivery.event
    if event.sensitive or event.erased:
        return None
    if delivery.channel != Channel.WEBHOOK or "digest" in delivery.step:
        return delivery.content
    source = SourceEvent(str(event.pk), event.type, event.source, event.created_at, event.data)
    return {"body": body_of(Message(str(delivery.pk), Channel.WEBHOOK, "", source)).decode()}
