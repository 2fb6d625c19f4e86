"""Deliveries that wait for their template's approval."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings

from channels_app.callbacks import TemplateStatus
from channels_app.messages import Channel
from channels_app.models import ChannelConfig
from channels_app.whatsapp import approvals
from notifications.delivery import control
from notifications.delivery.results import Result
from notifications.models import Delivery, Lane
from notifications.states import Priority, Status

REASON = "template_pending"
# A verdict wakes its deliveries. They also look for themselves, after this many polls.
POLLS_BETWEEN_LOOKS = 10
# Waking moves `due_at`, so the start of the wait is kept in the detail.
_SINCE = re.compile(r"Waiting since (\S+): ")


def hold(result: Result, why: str, now: datetime) -> None:
    """Put a delivery back with no attempt spent, or fail it if it has waited too long."""
    began = _SINCE.match(result.row.detail) if result.row.reason == REASON else None
    since = datetime.fromisoformat(began[1]) if began else now.replace(microsecond=0)
    limit = timedelta(seconds=settings.TIDINGS_MAX_HELD_SECONDS)
    left = (since + limit - now).total_seconds()
    if began and left <= 0:
        result.end(Status.FAILED, "held_too_long", f"It waited for {limit}: {why}")
        return
    result.end(Status.PENDING, REASON, f"Waiting since {since.isoformat()}: {why}")
    result.wait = min(max(left, 0), settings.TIDINGS_WHATSAPP_POLL_SECONDS * POLLS_BETWEEN_LOOKS)


def wake(config: ChannelConfig) -> None:
    """Have the deliveries that this config might carry look at their templates again."""
    tenants = [config.tenant_id] if config.tenant_id else config.granted_to.all()
    lanes = Lane.objects.filter(channel=Channel.WHATSAPP, tenant__in=tenants)
    waiting = Delivery.objects.filter(priority__in=Priority.values, lane__in=lanes, reason=REASON)
    control.bring_forward(waiting)


def hear_verdicts(config: ChannelConfig, states: Sequence[TemplateStatus]) -> None:
    if states and approvals.hear(config, states):
        wake(config)
