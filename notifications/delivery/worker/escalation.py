"""Evaluates a step's `unless`: the step is skipped, waits for the earlier steps, or goes."""

from collections.abc import Sequence
from datetime import datetime

from notifications.delivery.worker import earlier_steps, fallback_deadline
from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.results import Decision
from notifications.delivery.worker.waiting import wait_for_earlier_step
from notifications.models import Delivery, DigestEntry
from notifications.sql import dialect
from notifications.sql.deliveries import ClaimedDelivery
from notifications.sql.timing import DigestItem, StepState
from notifications.states import Status


def check_unless(job: Job, own: ClaimedDelivery | DigestItem, now: datetime) -> Decision | None:
    """Skip the step if an earlier one got that far. A fallback waits while one still may.

    `own` is the job's delivery or, if that is a digest, one of its entries.
    """
    step, event_id, notification_id = job.step, own.event_id, own.notification_id
    # Asked first: an expansion is deleted in the transaction that stores its last deliveries.
    is_expanding = earlier_steps.is_expanding(step, event_id)
    earlier = earlier_steps.states(step, event_id, notification_id)
    if earlier_steps.unless_holds(step, earlier):
        return Decision(
            Status.SKIPPED, f"already_{step.unless}", f"An earlier step was {step.unless}."
        )
    if not is_expanding and (step.unless != "sent" or all(row.ended_at for row in earlier)):
        return None
    if step.unless == "sent":
        _extend_ttl(own, earlier)
    if is_expanding or any(row.status is None for row in earlier):
        # An earlier step's time cannot start before it is routed, or has joined its digest.
        deadline = fallback_deadline.deadline_from(now, step, own.expires_at)
    elif (deadline := fallback_deadline.deadline(job, earlier, own.expires_at)) <= now:
        job.overdue[event_id] = notification_id
        return None
    return wait_for_earlier_step(job, now, deadline, rows_read=sum(row.count for row in earlier))


def _extend_ttl(own: ClaimedDelivery | DigestItem, earlier: Sequence[StepState]) -> None:
    """A fallback must not expire before an earlier step that has a delay or a digest does."""
    expiries = [row.expires_at for row in earlier if row.expires_at and not row.ended_at]
    if own.expires_at and expiries and max(expiries) > own.expires_at:
        own.expires_at = max(expiries)
        model = DigestEntry if isinstance(own, DigestItem) else Delivery
        with dialect.write_transaction(atomic=False):
            model.objects.filter(pk=own.id).update(expires_at=own.expires_at)
