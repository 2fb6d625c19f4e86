"""Sends a message again when its receipt blames the config or the route, or says to slow down.

The delivery is claimed once more, and the error is recorded as the result of its last attempt. So
the worker's code decides what follows, as it does for an error in a provider's reply.
"""

import secrets
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from msgspec.structs import astuple, replace

from channels_app.configs import configs_of
from channels_app.errors import BadConfig, SendError
from channels_app.messages import Exchange
from channels_app.models import ChannelConfig
from channels_app.transport.sender import Outcome
from notifications.content.context import EventContext
from notifications.delivery.actions import changes
from notifications.delivery.worker.claim import LaneBatch, find_siblings
from notifications.delivery.worker.config_choice import configs_for, target_with_failover
from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.record import write_results
from notifications.delivery.worker.results import Decision, Result, with_outcome
from notifications.models import Delivery, DigestEntry, Notification, Receipt
from notifications.models.lanes import LaneKey
from notifications.rules.steps import parse_step
from notifications.sql import deliveries, events, lanes
from notifications.sql.deliveries import ClaimedDelivery
from notifications.states import Entrance, EventStatus, Status
from notifications.stats import rollups
from tenants.profile import profile_of

# A message that a config has failed this often, and that fails again after the config has been
# found to work, is itself at fault.
MAX_CONFIG_FAILURES = 2


class LateFailure(NamedTuple):
    """The error of a message that its provider had accepted."""

    error: SendError
    accepted_at: datetime
    is_cancelled: bool


def resend(failures: dict[UUID, LateFailure], now: datetime) -> None:
    """Call in a transaction that has locked these deliveries, which are all `sent`."""
    if not failures:
        return
    rows, token = deliveries.load_claimed(list(failures)), secrets.randbits(62)
    for row in rows:
        # Recording counts the attempt, so the row gets the count that it had when it was claimed.
        row.claim, row.holds_slot, row.attempt_count = token, False, row.attempt_count - 1
    rollups.subtract_stored(Delivery.objects.filter(pk__in=failures))
    deliveries.lease(rows, token, now)
    jobs = _load_jobs(rows, now)
    write_results([_result(job, failures[job.row.id]) for job in jobs], now)
    transaction.on_commit(partial(_replay_fallbacks, jobs), robust=True)


def _load_jobs(rows: list[ClaimedDelivery], now: datetime) -> list[Job]:
    versions = events.tenant_versions({row.tenant_id for row in rows})
    batches = {}
    for key, state in lanes.states({row.lane_id for row in rows}).items():
        tenant_id, _, config_id, _ = LaneKey.parse(key)
        version = state.version = versions[tenant_id]
        lane = lanes.DueLane(*astuple(state))
        lane.tenant_id, lane.config_id, lane.tenant_version = tenant_id, config_id, version
        configs = configs_of(tenant_id, version)
        batches[key] = LaneBatch(lane, configs, configs.by_id.get(config_id or 0))
    find_siblings(list(batches.values()), now)
    contexts = {
        event.id: EventContext(event, profile_of(event.tenant_id, versions[event.tenant_id]))
        for event in events.load({row.event_id for row in rows}, options=False).values()
    }
    return [
        Job(row, batches[row.lane_id], contexts[row.event_id], parse_step(row.step), None)
        for row in rows
    ]


def _result(job: Job, failure: LateFailure) -> Result:
    row, batch, event, error = job.row, job.lane_batch, job.event.row, failure.error
    configs = configs_for(job)
    is_charged = batch.config in configs and not _was_edited(batch, failure.accepted_at)
    result = Result(
        row,
        batch.lane.version,
        Decision(Status.PENDING, error.code, str(error)),
        batch if is_charged else None,
        target_with_failover(job, configs) if is_charged else None,
        Outcome(None, error, Exchange(), 0),
        is_status_webhook=event.entrance == Entrance.STATUS,
        accepted_at=failure.accepted_at,
    )
    if result.config and result.outcome:
        # The acceptance cleared the reason, by which `Result.is_repeat` knows a held message.
        row.reason = BadConfig.code if _keeps_failing(row, result.config.id) else ""
        result = with_outcome(result, result.outcome, result.config.retry, 0)
    if event.erased or event.status == EventStatus.CANCELLED or failure.is_cancelled:
        return replace(result, decision=Decision(Status.FAILED, "undelivered", str(error)))
    return result


def _was_edited(batch: LaneBatch, since: datetime) -> bool:
    """If so, the receipt says nothing about the config as it is now."""
    return ChannelConfig.objects.filter(pk=batch.lane.config_id or 0, updated_at__gt=since).exists()


def _keeps_failing(row: ClaimedDelivery, config_id: int) -> bool:
    failed = Receipt.objects.filter(delivery=row.id, config=config_id, error=BadConfig.code)
    return len(set(failed.values_list("provider_id"))) >= MAX_CONFIG_FAILURES


def _replay_fallbacks(jobs: Sequence[Job]) -> None:
    """Steps that were skipped because these messages had been sent check their `unless` again."""
    joined = DigestEntry.objects.filter(delivery__in=[job.row.id for job in jobs], cancelled=False)
    pairs = {(job.row.event_id, job.row.notification_id) for job in jobs}
    pairs.update(joined.values_list("event", "notification"))
    event_ids, rules = {event_id for event_id, _ in pairs}, {job.step.rule for job in jobs}
    # A rule's webhook and chat steps have a notification of their own.
    shared = Notification.objects.filter(event__in=event_ids, rule__in=rules, audience="")
    skipped = Delivery.objects.filter(
        event__in=event_ids,
        notification__in=[*(pk for _, pk in pairs), *shared.values_list("pk", flat=True)],
        reason=changes.ALREADY_SENT,
        cancelling=False,
    )
    changes.replay(changes.replayable(skipped, Status.SKIPPED))
