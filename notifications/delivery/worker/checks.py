"""The checks that run just before a send. Each may end the delivery or make it wait."""

from datetime import datetime
from functools import lru_cache

from channels_app.errors import BadRecipient
from channels_app.messages import Channel
from notifications.delivery.worker import digest_parts, escalation
from notifications.delivery.worker.devices import fan_out
from notifications.delivery.worker.jobs import Job, JobBatch
from notifications.delivery.worker.results import Decision, put_back
from notifications.delivery.worker.throttle import recheck_throttle
from notifications.models import DigestEntry, Suppression, Upload
from notifications.models.uploads import UploadStatus
from notifications.rules.steps import MAX_DIGEST_EVENTS
from notifications.sql import timing
from notifications.states import Entrance, Status

EXPIRED = "Its ttl passed before it could be sent. "
# Cancelling a large upload takes a while. Its deliveries wait this long for the cancel to come.
CANCELLING_WAIT_SECONDS = 600


def run_checks(job: Job, batch: JobBatch) -> Decision | None:
    """Return the decision of the first check that stops the delivery, or None to send it."""
    return (
        _check_still_wanted(job, batch)
        or _fan_out_to_devices(job, batch)
        or _check_reachable(job, batch)
        or _check_preferences(job, batch)
        or (_load_digest(job, batch) if job.step.digest else _check_unless(job, batch))
        or _check_quiet_hours(job, batch)
        or recheck_throttle(job)
    )


def _check_still_wanted(job: Job, batch: JobBatch) -> Decision | None:
    row, event = job.row, job.event.row
    if row.expires_at and row.expires_at <= batch.now:
        return Decision(Status.FAILED, "expired", (EXPIRED + row.detail).strip())
    if event.erased and not job.step.digest:
        return Decision(Status.FAILED, "erased", "The event's data has been erased.")
    upload_id = event.entrance == Entrance.SEND and job.event.message.get("upload")
    if upload_id and _is_cancelling(upload_id, batch.now):
        return Decision(Status.PENDING, wait=CANCELLING_WAIT_SECONDS)
    return None


@lru_cache(64)
def _is_cancelling(upload_id: str, claimed_at: datetime) -> bool:
    """`claimed_at` is only part of the cache key, so that each claim queries once."""
    return Upload.objects.filter(pk=upload_id, status=UploadStatus.CANCELLING).exists()


def _fan_out_to_devices(job: Job, batch: JobBatch) -> Decision | None:
    row = job.row
    if row.channel != Channel.PUSH or row.address or job.step.digest:
        return None
    if not (pushes := batch.directory.push_steps(row.tenant_id, row.recipient, job.step)):
        return None
    if not batch.dry_run:
        fan_out(row, pushes)
    return Decision(Status.PENDING)


def _check_reachable(job: Job, batch: JobBatch) -> Decision | None:
    row = job.row
    if job.event.row.sensitive and row.channel == Channel.IN_APP:
        return Decision(Status.SKIPPED, "sensitive", "A sensitive event is not stored in an inbox.")
    if job.person and (why := job.person.why_unreachable(row.channel, row.address)):
        return Decision(Status.SKIPPED, *why)
    if row.channel == Channel.PUSH:
        devices = batch.directory.devices(row.tenant_id, row.recipient)
        if not (device := next((each for each in devices if each.token == row.address), None)):
            detail = "The recipient no longer has this device."
            return Decision(Status.SKIPPED, "no_address", detail)
        job.platform = device.platform
    if reason := batch.suppression_reason(job, row.address):
        detail = f"The address is on the suppression list ({reason})."
        # A webhook or chat message is still wanted, so it is kept for a replay to the mended URL.
        if reason == Suppression.Reason.GONE:
            return Decision(Status.FAILED, BadRecipient.code, detail)
        return Decision(Status.SKIPPED, "suppressed", detail)
    return None


def _check_preferences(job: Job, batch: JobBatch) -> Decision | None:
    if not job.person or job.step.required:
        return None
    why = batch.opt_out_reason(job, job.person)
    return Decision(Status.SKIPPED, *why) if why else None


def _load_digest(job: Job, batch: JobBatch) -> Decision | None:
    """Put the digest's events into the job, without those for which the step's `unless` holds."""
    step, is_webhook = job.step, job.row.channel == Channel.WEBHOOK
    if batch.dry_run:
        job.digest_events, job.digest_count = [job.event], 1
        return None
    limit = timing.NO_LIMIT if is_webhook else MAX_DIGEST_EVENTS
    if not (items := timing.digest_items(job.row.id, batch.now, limit)):
        if DigestEntry.objects.filter(delivery=job.row.id, expires_at__lte=batch.now).exists():
            return Decision(Status.FAILED, "expired", EXPIRED.strip())
        return Decision(Status.CANCELLED, "cancelled", "None of its events is left.")
    job.digest_items, job.digest_count = items, items[0].total
    # A person can be told that there are more events, but a program needs each of them.
    if is_webhook and not digest_parts.split(job):
        return put_back(job.row)
    if step.unless:
        items = job.digest_items
        decisions = [escalation.check_unless(job, item, batch.now) for item in items]
        if waits := [each for each in decisions if each and each.status == Status.PENDING]:
            return waits[0]
        job.digest_items = [i for i, skip in zip(items, decisions, strict=True) if not skip]
        if not job.digest_items:
            return decisions[0]
        job.digest_count -= len(items) - len(job.digest_items)
    digest_parts.list_events(job)
    return None


def _check_unless(job: Job, batch: JobBatch) -> Decision | None:
    if not job.step.unless or batch.dry_run:
        return None
    return escalation.check_unless(job, job.row, batch.now)


def _check_quiet_hours(job: Job, batch: JobBatch) -> Decision | None:
    person, profile = job.person, job.event.profile
    if not (person and person.quiet_hours):
        return None
    if not (until := person.quiet_until(batch.now, job.step, job.row.priority, profile)):
        return None
    detail = f"It is held until {person.quiet_hours['end']} in {person.zone(profile)}."
    return Decision(Status.PENDING, "quiet_hours", detail, until=until)
