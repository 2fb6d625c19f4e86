"""What beat has done: it makes up for dead workers, and ends what is overdue."""

from datetime import timedelta

from django.conf import settings
from django.db.models import F, TextField, Value
from django.db.models.functions import Concat, Trim
from django.utils import timezone

from channels_app.configs import configs_of
from channels_app.errors import OutcomeUnknown
from channels_app.messages import Exchange
from channels_app.retry import RetryPolicy
from channels_app.sender import Outcome
from notifications.delivery import control
from notifications.delivery.checks import EXPIRED
from notifications.delivery.record import record
from notifications.delivery.results import Result, after_send
from notifications.models import Delivery, Lane
from notifications.sql import deliveries, dialect, events, lanes
from notifications.states import Entrance, Priority, Status

BATCH = 500
# A little more than the time between ticks, so that a drain is waiting when a row falls due.
LOOK_AHEAD = timedelta(seconds=1.5)


def recover_leases() -> None:
    """Take over the sends of workers that died or froze. Each spends an attempt."""
    while True:
        with dialect.working() as now:
            rows = deliveries.lock_abandoned(now, BATCH)
            if rows:
                record(_abandoned(rows), now)
        if len(rows) < BATCH:
            return


def _abandoned(rows: list[deliveries.Claimed]) -> list[Result]:
    versions = events.versions({row.tenant_id for row in rows})
    status_hooks = Delivery.objects.filter(
        pk__in=[row.id for row in rows], event__entrance=Entrance.STATUS
    )
    quiet = set(status_hooks.values_list("pk", flat=True))
    outcome = Outcome(
        None, OutcomeUnknown("The worker stopped before it recorded an answer."), Exchange(), 0
    )
    results = []
    for row in rows:
        version = versions[row.tenant_id]
        named = configs_of(row.tenant_id, version).for_message(row.channel, "", "", row.config)
        policy = named[0].retry if named else RetryPolicy()
        results.append(after_send(Result(row, version, quiet=row.id in quiet), outcome, policy, 0))
    return results


def end_expired() -> None:
    """A claim refuses what has expired; this reaches the lanes that are held."""
    expired = Delivery.objects.filter(expires_at__lt=timezone.now() - LOOK_AHEAD)
    detail = Trim(Concat(Value(EXPIRED), F("detail"), output_field=TextField()))
    if expired.filter(status=Status.PENDING).exists():
        control.fail(expired, "expired", detail)


def end_overheld() -> None:
    limit = timedelta(seconds=settings.TIDINGS_MAX_HELD_SECONDS)
    since = timezone.now() - limit
    for lane in Lane.objects.exclude(trouble="").filter(due_at__lt=since, troubled_at__lt=since):
        overdue = Delivery.objects.filter(priority__in=Priority.values, lane=lane, due_at__lt=since)
        control.fail(
            overdue, "held_too_long", f"Its provider held it up for {limit}. {lane.detail}"
        )


def repair_lanes() -> None:
    after = ""
    while True:
        with dialect.working():
            keys = lanes.repair(after, BATCH)
        if len(keys) < BATCH:
            return
        after = keys[-1]
