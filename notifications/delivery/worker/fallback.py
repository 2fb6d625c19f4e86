"""Stops the earlier steps when a fallback is sent in their place."""

from datetime import datetime, timedelta
from uuid import UUID

from notifications.delivery.endings import cancel_in_flight, end_pending
from notifications.delivery.worker import digest_parts, earlier_steps
from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.results import Decision
from notifications.delivery.worker.waiting import wait_for_earlier_step
from notifications.models import Delivery, DigestEntry
from notifications.sql import deliveries, dialect, timing
from notifications.sql.timing import StepDelivery
from notifications.states import OPEN, Status

IN_FLIGHT_RECHECK = timedelta(seconds=1)
FELL_BACK = "fell_back"
FELL_BACK_DETAIL = "It could not be sent in time, so a later step took its place. "


def stop_earlier_steps(job: Job) -> Decision | None:
    """Call just before a fallback is sent. Returns a decision to wait, if it may not go yet."""
    if not job.overdue:
        return None
    with dialect.queue_transaction() as now:
        locked = {row.id for _, row in _overdue_deliveries(job) if row.status in OPEN}
        deliveries.lock([job.row.id, *locked])
        # Read again, because a worker may have claimed or sent one before the lock was taken.
        states, own = _overdue_deliveries(job), deliveries.lock_claimed([job.row]).get(job.row.id)
        unended = [(event_id, row) for event_id, row in states if not row.ended_at]
        has_changed = any(row.id not in locked for _, row in unended)
        is_needless = earlier_steps.unless_holds(job.step, [row for _, row in states])
        if not own or own.cancelling or has_changed or is_needless:
            return wait_for_earlier_step(job, now, now)
        whole = [row.id for event_id, row in unended if not _leave_digest(job, event_id, row, now)]
        rows = Delivery.objects.filter(pk__in=whole)
        # A send in flight may still succeed, so the fallback waits for it. It is not retried.
        cancel_in_flight(rows, FELL_BACK, FELL_BACK_DETAIL)
        end_pending(rows, Status.CANCELLED, FELL_BACK, FELL_BACK_DETAIL, now, keep_detail=True)
    in_flight = any(row.status == Status.SENDING for _, row in unended)
    return wait_for_earlier_step(job, now, now + IN_FLIGHT_RECHECK) if in_flight else None


def _overdue_deliveries(job: Job) -> list[tuple[UUID, StepDelivery]]:
    """The steps of the job's own notifications: a fallback stops no message to someone else."""
    return [
        (event_id, row)
        for event_id, notification_id in job.overdue.items()
        for row in earlier_steps.deliveries(job.step, event_id, [notification_id])
    ]


def _leave_digest(job: Job, event_id: UUID, row: StepDelivery, now: datetime) -> bool:
    """Whether the row is a digest that goes on for other events. If pending, it loses this one."""
    if not row.entry_id:
        return False
    items = timing.digest_items(row.id, now, limit=2)
    if not (others := [item for item in items if item.event_id != event_id]):
        return False
    if row.status == Status.PENDING:
        entry = DigestEntry.objects.filter(pk=row.entry_id)
        columns = entry.values_list("pk", "event", "notification", "event__size")
        own = [timing.DigestItem(*values, total=1) for values in columns]
        (digest,) = deliveries.load_claimed([row.id])
        detail = FELL_BACK_DETAIL.strip()
        stopped = {"status": Status.CANCELLED.value, "reason": FELL_BACK, "detail": detail}
        digest_parts.move(digest, [(own, stopped)], others[0], job.lane_batch.lane.version, now)
    return True
