"""Deliveries that wait for their template's approval."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import transaction

from channels_app.callbacks import ParsedCallback
from channels_app.errors import TemplatePaused
from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppPoll
from channels_app.whatsapp import approvals
from notifications.delivery.actions import changes
from notifications.delivery.worker.results import Decision, Result
from notifications.delivery.worker.waiting import TEMPLATE_PENDING, wait_decision, waiting_since
from notifications.models import Delivery, Lane
from notifications.sql.deliveries import ClaimedDelivery
from notifications.states import Priority, Status

# A change of approval wakes its deliveries. They also check again after this many polls.
POLLS_PER_RECHECK = 10


def wait_for_approval(row: ClaimedDelivery, why: str, now: datetime) -> Decision:
    """Put a delivery back with no attempt spent, or fail it if it has waited too long."""
    began = waiting_since(row.reason, row.detail) if row.reason == TEMPLATE_PENDING else None
    since = began or now.replace(microsecond=0)
    limit = timedelta(seconds=settings.TIDINGS_MAX_HELD_SECONDS)
    left = (since + limit - now).total_seconds()
    if began and left <= 0:
        return Decision(Status.FAILED, "held_too_long", f"It waited for {limit}: {why}")
    wait = min(max(left, 0), settings.TIDINGS_WHATSAPP_POLL_SECONDS * POLLS_PER_RECHECK)
    return wait_decision(TEMPLATE_PENDING, why, since, wait)


def wake(config: ChannelConfig) -> None:
    """Make the waiting deliveries that this config might send check their templates again."""
    tenants = [config.tenant_id] if config.tenant_id else config.granted_to.all()
    lanes = Lane.objects.filter(channel=Channel.WHATSAPP, tenant__in=tenants)
    waiting = Delivery.objects.filter(
        priority__in=Priority.values, lane__in=lanes, reason=TEMPLATE_PENDING
    )
    changes.make_due_now(waiting)


def apply_template_changes(config: ChannelConfig, callback: ParsedCallback) -> None:
    approvals.save_categories(config, callback.categories)
    if approvals.save_statuses(config, callback.templates):
        wake(config)


def poll_after_pauses(results: Sequence[Result], now: datetime) -> None:
    """A send found its template paused. Once a poll records that, deliveries wait unsent."""
    configs = {r.config.id for r in results if r.config and isinstance(r.error, TemplatePaused)}
    if configs:
        # At most once in each interval, because a poll never changes an approval recorded by hand.
        recently = now - timedelta(seconds=settings.TIDINGS_WHATSAPP_POLL_SECONDS)
        polls = WhatsAppPoll.objects.filter(config__in=configs, listed_at__lt=recently)
        transaction.on_commit(partial(polls.update, due_at=now, listed_at=None), robust=True)
