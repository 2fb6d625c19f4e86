"""Prepares claimed deliveries for sending: runs the checks, chooses a config, and renders."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from msgspec.structs import replace

from channels_app.configs import capture_account
from channels_app.messages import Channel
from channels_app.transport.sender import log_exception
from notifications.content.html import render_time
from notifications.content.liquid import LiquidError
from notifications.delivery.worker.checks import run_checks
from notifications.delivery.worker.config_choice import (
    check_lane,
    choose_target,
    configs_for,
    is_captured,
)
from notifications.delivery.worker.fallback import stop_earlier_steps
from notifications.delivery.worker.jobs import Job, JobBatch
from notifications.delivery.worker.left_out import build_digest
from notifications.delivery.worker.messages import build_message, stored_content
from notifications.delivery.worker.prefetch import Prepared
from notifications.delivery.worker.results import Decision, Result, Target, put_back
from notifications.delivery.worker.throttle import check_throttle
from notifications.queue.drains import SLOW_TENANT_PAUSE_FACTOR
from notifications.states import Entrance, Status

# Preparing blocks the whole queue, so a tenant's rows that do not fit in this time are put back.
MAX_SECONDS_PER_TENANT = 0.5
# A lane is paused after two renders this slow within the window. One alone may only have met a
# pause for garbage collection.
SLOW_RENDER_SECONDS = 0.1
SLOW_RENDER_WINDOW_SECONDS = 60
_slow_until: dict[str, float] = {}
NOT_SENT_YET = Decision(Status.PENDING)


def prepare(batch: JobBatch) -> Iterator[Prepared]:
    """Yield each job's result so far, with its message if there is one to send."""
    # Leases are not renewed while this runs.
    deadline, slow_lanes = time.monotonic() + settings.TIDINGS_LEASE_SECONDS / 4, set()
    spent: defaultdict[int, float] = defaultdict(float)
    for job in batch.jobs:
        tenant_id, lane_key, started = job.row.tenant_id, job.row.lane_id, time.monotonic()
        if (
            lane_key in slow_lanes
            or spent[tenant_id] > MAX_SECONDS_PER_TENANT
            or started > deadline
        ):
            yield _result(job, put_back(job.row)), None
            continue
        renders = job.row.channel != Channel.WEBHOOK
        render_started = render_time() if renders else 0
        result, message = _prepare_or_fail(job, batch)
        spent[tenant_id] += time.monotonic() - started
        if renders and (seconds := render_time() - render_started) > SLOW_RENDER_SECONDS:
            if _slow_until.get(lane_key, 0) > started:
                result = replace(result, lane_pause_seconds=seconds * SLOW_TENANT_PAUSE_FACTOR)
            _slow_until[lane_key] = started + SLOW_RENDER_WINDOW_SECONDS
            slow_lanes.add(lane_key)
        yield result, message


def _prepare_or_fail(job: Job, batch: JobBatch) -> Prepared:
    """An error in one job fails that delivery, and not the batch."""
    try:
        return _prepare_job(job, batch)
    except LiquidError as error:
        decision = Decision(Status.FAILED, error.code, str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log_exception("Preparing a delivery", error, delivery_id=job.row.id)
        detail = f"Preparing the message failed unexpectedly ({type(error).__name__})."
        decision = Decision(Status.FAILED, "internal_error", detail)
    return _result(job, decision), None


def _prepare_job(job: Job, batch: JobBatch) -> Prepared:
    if decision := run_checks(job, batch):
        return _result(job, decision), None
    channel, configs = job.row.channel, configs_for(job)
    captured = is_captured(job.event.profile, job.row.address)
    if channel != Channel.IN_APP and (decision := check_lane(job, configs, captured)):
        return _result(job, decision), None
    senders = [] if captured else configs
    if job.step.digest:
        built = build_digest(job, partial(build_message, batch=batch, configs=senders))
    else:
        built = build_message(job, batch, senders)
    if isinstance(built, Decision):
        return _result(job, built), None
    message, parts = built
    content = stored_content(job, message, parts)
    target: Target | Decision | None = None
    if captured:
        target = Target(capture_account(channel))
    elif channel != Channel.IN_APP:
        target = choose_target(job, configs, message)
    if isinstance(target, Decision):
        return _result(job, target, content), None
    # These come last, so that a message that cannot go affects no other.
    if not batch.dry_run and (decision := check_throttle(job) or stop_earlier_steps(job)):
        return _result(job, decision), None
    if not target:
        return _result(job, Decision(Status.DELIVERED), content), None
    return _result(job, NOT_SENT_YET, content, target), message


def _result(
    job: Job,
    decision: Decision,
    content: dict[str, Any] | None = None,
    target: Target | None = None,
) -> Result:
    event, sensitive_text = job.event.row, ""
    if event.sensitive:
        parts = [content.get(name, "") for name in ("subject", "text")] if content else []
        sensitive_text, content = " ".join([event.data, *parts]), None
    return Result(
        job.row,
        job.lane_batch.lane.version,
        decision,
        job.lane_batch,
        target,
        content=content or None,
        sensitive_text=sensitive_text,
        is_status_webhook=event.entrance == Entrance.STATUS,
    )
