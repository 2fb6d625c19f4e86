"""The last checks, at the moment of sending. Each may end a delivery or make it wait."""

from datetime import timedelta
from hashlib import sha256
from typing import NamedTuple

from channels_app.messages import Channel
from notifications.content.context import Occasion
from notifications.delivery import escalation
from notifications.delivery.devices import fan_out
from notifications.delivery.jobs import Batch, Job
from notifications.models import DigestEntry, Tally
from notifications.recipients import preferences
from notifications.routing.digests import MOST_EVENTS, USUAL_EVENTS
from notifications.sql import dialect, events, timing
from notifications.states import Entrance, Status
from notifications.uploads import halting
from tenants import jsontext

EXPIRED = "Its ttl passed before it could be sent. "
DIGEST_BYTES = 8 * 1024 * 1024


class Stop(NamedTuple):
    status: str
    reason: str
    detail: str
    wait: float | None = None


def stop_for(job: Job, batch: Batch) -> Stop | None:
    return (
        _overtaken(job, batch)
        or _to_devices(job, batch)
        or _unreachable(job, batch)
        or _unwanted(job, batch)
        or (None if batch.rehearsal else _gather(job, batch) or _escalation(job, batch))
        or _quiet(job, batch)
        or (None if batch.rehearsal else _throttle(job))
    )


def _overtaken(job: Job, batch: Batch) -> Stop | None:
    row = job.result.row
    if row.expires_at and row.expires_at <= batch.now:
        return Stop(Status.FAILED, "expired", (EXPIRED + row.detail).strip())
    if job.occasion.row.erased and "digest" not in job.step:
        return Stop(Status.FAILED, "erased", "The event's data has been erased.")
    upload = job.occasion.row.entrance == Entrance.SEND and job.occasion.message.get("upload")
    if upload and halting.is_halted(upload, batch.now):
        return Stop(Status.PENDING, "", "", halting.WAIT_SECONDS)
    return None


def _to_devices(job: Job, batch: Batch) -> Stop | None:
    row = job.result.row
    if row.channel != Channel.PUSH or row.address or "digest" in job.step:
        return None
    if not (pushes := batch.directory.pushes(row.tenant_id, row.recipient, job.step)):
        return None
    if not batch.rehearsal:
        fan_out(row, pushes)
    return Stop(Status.PENDING, "", "")


def _unreachable(job: Job, batch: Batch) -> Stop | None:
    row = job.result.row
    if job.occasion.row.sensitive and row.channel == Channel.IN_APP:
        return Stop(Status.SKIPPED, "sensitive", "An inbox would keep what must not be kept.")
    if job.person and (refusal := job.person.refusal(row.channel, row.address)):
        return Stop(Status.SKIPPED, *refusal)
    if row.channel == Channel.PUSH:
        devices = batch.directory.devices(row.tenant_id, row.recipient)
        if all(device.token != row.address for device in devices):
            return Stop(Status.SKIPPED, "no_address", "The recipient no longer has this device.")
    if why := batch.suppression(job, row.address):
        return Stop(
            Status.SKIPPED, "suppressed", f"The address is on the suppression list ({why})."
        )
    return None


def _unwanted(job: Job, batch: Batch) -> Stop | None:
    row, step = job.result.row, job.step
    if not job.person or step.get("required"):
        return None
    own, defaults = (
        batch.preferences(job),
        preferences.defaults_of(row.tenant_id, job.result.version),
    )
    about = (row.channel, step.get("category", ""), step.get("rule", ""))
    refusal = (own or defaults) and preferences.refusal(own, defaults, *about)
    return Stop(Status.SKIPPED, *refusal) if refusal else None


def _gather(job: Job, batch: Batch) -> Stop | None:
    """Read a digest's events. `unless` is asked of each, so it lists only what is still news."""
    if "digest" not in job.step:
        return None
    most = job.step["digest"].get("max_events", USUAL_EVENTS)
    entries = timing.gathered(
        job.result.row.id, batch.now, MOST_EVENTS if "unless" in job.step else most
    )
    if not entries:
        if DigestEntry.objects.filter(
            delivery=job.result.row.id, expires_at__lte=batch.now
        ).exists():
            return Stop(Status.FAILED, "expired", EXPIRED.strip())
        return Stop(Status.CANCELLED, "cancelled", "None of its events is left.")
    job.total = entries[0].total
    if "unless" in job.step:
        answers = [escalation.ask(job.step, e.event_id, e.notification_id) for e in entries]
        entries = [e for e, answer in zip(entries, answers, strict=True) if answer is False]
        job.total -= len(answers) - len(entries)
        if None in answers or not entries:
            return _after_earlier(job, batch, None if None in answers else True)
    shown, size = [], 0
    for entry in entries[:most]:
        if size < DIGEST_BYTES:
            shown.append(entry.event_id)
            size += entry.size
    rows = events.load(shown, options=False)
    job.gathered = [Occasion(rows[event_id], job.occasion.profile) for event_id in shown]
    job.occasion = job.gathered[0]
    return None


def _escalation(job: Job, batch: Batch) -> Stop | None:
    row = job.result.row
    if "unless" not in job.step or "digest" in job.step:
        return None
    return _after_earlier(job, batch, escalation.ask(job.step, row.event_id, row.notification_id))


def _after_earlier(job: Job, batch: Batch, answer: bool | None) -> Stop | None:
    if answer is None:
        wait = escalation.look_again(batch.now - job.occasion.row.created_at)
        return Stop(Status.PENDING, "waiting_for_earlier", "An earlier step has not ended.", wait)
    unless = job.step["unless"]
    return (
        Stop(Status.SKIPPED, f"already_{unless}", f"An earlier step was {unless}.")
        if answer
        else None
    )


def _quiet(job: Job, batch: Batch) -> Stop | None:
    person, profile = job.person, job.occasion.profile
    if not (person and person.quiet_hours):
        return None
    if not (until := person.quiet_until(batch.now, job.step, job.result.row.priority, profile)):
        return None
    detail = f"It is held until {person.quiet_hours['end']} in {person.zone(profile)}."
    job.result.until = until
    return Stop(Status.PENDING, "quiet_hours", detail)


def _throttle(job: Job) -> Stop | None:
    """Counts notifications, so that retries and a person's several devices count once."""
    row, step = job.result.row, job.step
    if "throttle" not in step or row.attempt_count:
        return None
    count, seconds = step["throttle"]["count"], step["throttle"]["seconds"]
    place = (row.tenant_id, step.get("rule"), step.get("index"), row.channel)
    key = sha256(jsontext.encode([*place, row.recipient or row.address.lower()])).hexdigest()
    with dialect.working() as now:
        until = now + timedelta(seconds=seconds)
        earlier = jsontext.loads(timing.lock_tally(key, until))
        passed = {which: at for at, which in earlier if at > now.timestamp() - seconds}
        if row.notification_id.hex not in passed and len(passed) >= count:
            return Stop(
                Status.SKIPPED, "throttled", f"The step sends at most {count} in {seconds} s."
            )
        passed.setdefault(row.notification_id.hex, now.timestamp())
        text = jsontext.dumps([[at, which] for which, at in passed.items()])
        dialect.update(Tally, [timing.TallyRow(key, until, text)])
    return None
