"""Periodic repairs: recovering the sends of dead workers, and failing overdue deliveries."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from channels_app.configs import configs_of
from channels_app.errors import OutcomeUnknown
from channels_app.messages import Exchange
from channels_app.retry import RetryPolicy
from channels_app.transport.sender import Outcome
from notifications.delivery.actions import changes
from notifications.delivery.worker.checks import EXPIRED
from notifications.delivery.worker.record import record
from notifications.delivery.worker.results import Result, put_back, with_outcome
from notifications.models import Delivery, Lane
from notifications.sql import deliveries, dialect, events, lanes
from notifications.states import Entrance, Priority, Status

BATCH_SIZE = 500
# A little more than the time between ticks, so that a drain is running when a row falls due.
LOOK_AHEAD = timedelta(seconds=1.5)


def expired_leases(now: datetime) -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=Status.SENDING, lease_until__lt=now)


def recover_leases() -> None:
    """Record an unknown outcome for each send of a worker that died or froze."""
    while True:
        with dialect.queue_transaction() as now:
            expired = expired_leases(now).select_for_update(skip_locked=True)
            ids = list(expired.values_list("pk", flat=True)[:BATCH_SIZE])
            rows = deliveries.load_claimed(ids) if ids else []
        if not rows or record(_unknown_outcomes(rows)) or len(ids) < BATCH_SIZE:
            return


def _unknown_outcomes(rows: list[deliveries.ClaimedDelivery]) -> list[Result]:
    versions = events.tenant_versions({row.tenant_id for row in rows})
    stored = Delivery.objects.filter(pk__in=[row.id for row in rows])
    hooks = set(stored.filter(event__entrance=Entrance.STATUS).values_list("pk", flat=True))
    error = OutcomeUnknown("The worker stopped before it recorded an answer.")
    results = []
    for row in rows:
        version = versions[row.tenant_id]
        configs = configs_of(row.tenant_id, version).for_message(row.channel, "", "", row.config)
        policy = configs[0].retry if configs else RetryPolicy()
        result = Result(row, version, put_back(row), is_status_webhook=row.id in hooks)
        results.append(with_outcome(result, Outcome(None, error, Exchange(), 0), policy, 0))
    return results


def fail_expired() -> None:
    """A worker fails the expired deliveries that it claims. This fails those in held lanes."""
    expired = Delivery.objects.filter(expires_at__lt=timezone.now() - LOOK_AHEAD)
    if expired.filter(status=Status.PENDING).exists():
        changes.fail(expired, "expired", EXPIRED, keep_detail=True)


def fail_held_too_long() -> None:
    limit = timedelta(seconds=settings.TIDINGS_MAX_HELD_SECONDS)
    since = timezone.now() - limit
    held = Lane.objects.exclude(breaker_reason="").filter(breaker_opened_at__lt=since)
    for lane in held.filter(due_at__lt=since):
        overdue = Delivery.objects.filter(priority__in=Priority.values, lane=lane, due_at__lt=since)
        detail = f"Its provider held it up for {limit}. {lane.detail}"
        changes.fail(overdue, "held_too_long", detail)


def repair_lanes() -> None:
    after = ""
    while True:
        with dialect.queue_transaction():
            keys = lanes.repair(after, BATCH_SIZE)
        if len(keys) < BATCH_SIZE:
            return
        after = keys[-1]
