"""Works out when a fallback stops waiting for earlier steps that are unable to send. No I/O."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby

from notifications.delivery.worker.earlier_steps import step_index
from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.waiting import waiting_since
from notifications.rules.steps import Step, parse_step
from notifications.sql.timing import StepState

MAX_DEFAULT_FALLBACK_AFTER = timedelta(seconds=300)


def deadline(job: Job, earlier: Sequence[StepState], expires_at: datetime | None) -> datetime:
    """When each earlier step will have had its time. At least one of them must not have ended."""
    ends: list[datetime] = []
    starts: list[datetime] = []
    for _, group in groupby(earlier, step_index):
        rows = list(group)
        step = parse_step(rows[0].step)
        if times := [_should_have_sent_at(job, step, row) for row in rows if not row.ended_at]:
            # A step that is itself a fallback starts once those before it have had their time.
            if step.unless == "sent":
                times += [*ends, *(deadline_from(start, step, expires_at) for start in starts)]
            starts.append(max(times))
        ends += [row.ended_at for row in rows if row.ended_at]
    return deadline_from(max(starts), job.step, expires_at)


def deadline_from(start: datetime, fallback: Step, expires_at: datetime | None) -> datetime:
    """`fallback_after` seconds after `start`. The default is half of what is left of the ttl."""
    default = MAX_DEFAULT_FALLBACK_AFTER
    if fallback.fallback_after:
        until = start + timedelta(seconds=fallback.fallback_after)
        # An event may bring a shorter ttl, and the fallback must not expire while it waits.
        if not expires_at or until < expires_at:
            return until
    if expires_at:
        default = min(default, max(expires_at - start, timedelta()) / 2)
    return start + default


def _should_have_sent_at(job: Job, step: Step, row: StepState) -> datetime:
    """When the delivery's delay, digest window and quiet hours were over."""
    if not row.reason:
        # Nothing has moved its due time since it was routed or replayed.
        return row.due_at
    planned = max(row.event_due_at + timedelta(seconds=step.delay or 0), row.created_at)
    is_quiet = row.reason == "quiet_hours" or (
        job.person
        and step.is_personal
        and job.person.quiet_until(planned, step, job.row.priority, job.event.profile)
    )
    # Each recheck of a waiting delivery moves the due time, so that cannot mark the start.
    began = row.first_attempt_at or waiting_since(row.reason, row.detail) or row.due_at
    since = began if step.digest or is_quiet else planned
    # A delivery that expires during quiet hours will never be sent.
    return planned if row.expires_at and since >= row.expires_at else since
