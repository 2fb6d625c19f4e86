"""A step's throttle, which counts the messages that were sent or may have been.

A message makes a reservation just before each attempt. Nothing is written when it ends: the next
message that finds the count used up looks up what became of the others, and releases the
reservations of those that were not sent.
"""

from datetime import timedelta
from hashlib import sha256
from uuid import UUID

import msgspec

from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.results import Decision
from notifications.delivery.worker.waiting import (
    WAITING_FOR_EARLIER,
    recheck_seconds,
    wait_for_earlier,
)
from notifications.models import StepThrottle
from notifications.rules.steps import parse_step
from notifications.sql import dialect, timing
from notifications.states import OPEN, Status
from tenants import jsontext


class Reservation(msgspec.Struct, array_like=True):
    at: float
    # A reservation belongs to a notification, so retries and a person's several devices count once.
    notification: str
    known_sent: bool = False
    # The notifications of a webhook digest's further parts, which share the reservation.
    parts: set[str] = msgspec.field(default_factory=set)

    @property
    def notifications(self) -> set[str]:
        return {self.notification, *self.parts}


def recheck_throttle(job: Job) -> Decision | None:
    """Call before rendering, so that a message that must go on waiting is not rendered again."""
    return check_throttle(job, reserve=False) if job.row.reason == WAITING_FOR_EARLIER else None


def check_throttle(job: Job, *, reserve: bool = True) -> Decision | None:
    """Make a reservation for the delivery, or return the decision to skip it or to wait."""
    row, throttle = job.row, job.step.throttle
    if not throttle:
        return None
    scope = [row.tenant_id, *job.step.identity, row.recipient or row.address.lower()]
    key = sha256(jsontext.encode(scope)).hexdigest()
    own = job.step.part_of or row.notification_id.hex
    with dialect.queue_transaction() as now:
        until, at = now + timedelta(seconds=throttle.seconds), now.timestamp()
        stored = msgspec.json.decode(timing.lock_throttle(key, until), type=list[Reservation])
        reservations = {
            each.notification: each for each in stored if each.at > at - throttle.seconds
        }
        if own not in reservations and len(reservations) >= throttle.count:
            _release_unsent(job, reservations)
        may_go = own in reservations or len(reservations) < throttle.count
        if may_go and reserve:
            reservations.setdefault(own, Reservation(at, own)).at = at
            if job.step.part_of:
                reservations[own].parts.add(row.notification_id.hex)
        text = msgspec.json.encode(list(reservations.values())).decode()
        dialect.update(StepThrottle, [timing.ThrottleRow(key, until, text)])
    if may_go:
        return None
    limit = f"The step sends at most {throttle.count} in {throttle.seconds} s"
    undecided = [each.at for each in reservations.values() if not each.known_sent]
    if len(reservations) - len(undecided) >= throttle.count:
        return Decision(Status.SKIPPED, "throttled", f"{limit}.")
    wait = recheck_seconds(timedelta(seconds=at - max(undecided)))
    detail = f"{limit}, and an earlier message has not ended."
    return wait_for_earlier(row, detail, now, wait)


def _release_unsent(job: Job, reservations: dict[str, Reservation]) -> None:
    """Release a reservation if its message ended unsent, and mark it if that may have been sent."""
    unknown = [each for each in reservations.values() if not each.known_sent]
    if not unknown:
        return
    own, states = job.row, dict[str, list[timing.SendState]]()
    for row in timing.send_states(
        [UUID(each) for reservation in unknown for each in reservation.notifications]
    ):
        is_same_scope = own.recipient or row.address.lower() == own.address.lower()
        if is_same_scope and parse_step(row.step).identity == job.step.identity:
            states.setdefault(row.notification_id.hex, []).append(row)
    for reservation in unknown:
        rows = [row for each in reservation.notifications for row in states.get(each, ())]
        # A delivery that has been deleted since may have been sent.
        if not rows or any(row.may_be_sent for row in rows):
            reservation.known_sent = True
        elif not any(row.status in OPEN for row in rows):
            del reservations[reservation.notification]
