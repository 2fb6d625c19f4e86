"""Deliveries that wait for something else, and are claimed now and then to check on it.

Each recheck moves a delivery's due time, so the start of its wait is kept in its detail.
"""

import re
from datetime import datetime, timedelta

from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.results import Decision
from notifications.sql.deliveries import ClaimedDelivery
from notifications.states import Status

WAITING_FOR_EARLIER = "waiting_for_earlier"
TEMPLATE_PENDING = "template_pending"
# A recheck that reads many deliveries comes seldom enough to read no more than this on average.
MAX_ROWS_READ_PER_SECOND = 10_000
_SINCE = re.compile(r"Waiting since (\S+): ")


def waiting_since(reason: str, detail: str) -> datetime | None:
    """When a delivery began to wait. None if it is not waiting."""
    began = _SINCE.match(detail) if reason in (WAITING_FOR_EARLIER, TEMPLATE_PENDING) else None
    return datetime.fromisoformat(began[1]) if began else None


def wait_decision(reason: str, why: str, since: datetime, seconds: float) -> Decision:
    detail = f"Waiting since {since.isoformat(timespec='seconds')}: {why}"
    return Decision(Status.PENDING, reason, detail, seconds)


def wait_for_earlier(row: ClaimedDelivery, why: str, now: datetime, seconds: float) -> Decision:
    """Wait for an earlier step, or for an earlier message of a throttled step."""
    since = waiting_since(row.reason, row.detail) or now
    return wait_decision(WAITING_FOR_EARLIER, why, since, seconds)


def wait_for_earlier_step(
    job: Job, now: datetime, at_most_until: datetime | None, rows_read: int = 0
) -> Decision:
    event = job.event.row
    wait = recheck_seconds(now - max(event.created_at, event.send_at or event.created_at))
    wait = max(wait, rows_read / MAX_ROWS_READ_PER_SECOND)
    if at_most_until:
        wait = min(wait, (at_most_until - now).total_seconds())
    return wait_for_earlier(job.row, "An earlier step has not ended.", now, wait)


def recheck_seconds(waited: timedelta) -> float:
    """Check often at first, when most sends end, and rarely once the earlier one is retrying."""
    return min(max(waited.total_seconds() / 4, 0.2), 30)
