"""From claimed rows to messages: the last checks, the choice of config, and rendering."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError

from channels_app import sms
from channels_app.configs import Config
from channels_app.errors import BadConfig
from channels_app.messages import DESTINATION_CHANNELS, Attachment, Channel, Message
from channels_app.providers.capture import Capture
from channels_app.sender import Account, log_fault, sender
from notifications import models
from notifications.content.context import Occasion
from notifications.content.liquid import LiquidError
from notifications.content.render import content_of
from notifications.delivery.claim import Claim, Turn
from notifications.delivery.results import Result
from notifications.recipients.people import ADDRESS_FIELDS, Directory, Person
from notifications.recipients.suppressions import Suppressed
from notifications.sql import events
from notifications.sql.deliveries import Claimed
from notifications.states import Entrance, Status
from notifications.whatsapp import compose
from tenants import jsontext
from tenants.profile import Profile, profile_of

# Rendering holds up the whole queue. Rows that do not fit in this time are put back, and a lane
# whose message alone took long gives way to the others.
MOST_SECONDS = 0.5
SLOW_SECONDS = 0.1
GIVE_WAY = 4

# Many rows share a step. Nobody may change what this returns.
read_step = lru_cache(4096)(jsontext.loads)


@dataclass(slots=True)
class Job:
    result: Result
    turn: Turn
    occasion: Occasion
    step: dict[str, Any]
    person: Person | None


class Batch:
    """Everything that a claim's rows need from the database, read in a few queries."""

    def __init__(self, claim: Claim) -> None:
        self.now = claim.now
        rows = [row for turn in claim.turns for row in turn.rows]
        self.events = events.load({row.event_id for row in rows}, options=False)
        self.directory = Directory((row.tenant_id, row.recipient) for row in rows if row.recipient)
        self.occasions: dict[UUID, Occasion] = {}
        self.attachments: dict[UUID, tuple[Attachment, ...]] = {}
        # Short turns first: a quiet tenant should not wait for a busy one's rendering.
        turns = sorted(claim.turns, key=lambda turn: len(turn.rows))
        self.jobs = [self._job(turn, row) for turn in turns for row in turn.rows]
        addresses = [
            (row.tenant_id, address)
            for job in self.jobs
            for row in [job.result.row]
            for address in (row.address, *_copied(job.occasion))
        ]
        self.suppressed = Suppressed(rows[0].channel, addresses)

    def _job(self, turn: Turn, row: Claimed) -> Job:
        version = turn.lane.version
        if row.event_id not in self.occasions:
            profile = profile_of(row.tenant_id, version)
            self.occasions[row.event_id] = Occasion(self.events[row.event_id], profile)
        occasion = self.occasions[row.event_id]
        person = None
        if row.channel not in DESTINATION_CHANNELS:
            person = self.directory.person(row.tenant_id, row.recipient, jsontext.loads(row.person))
        # The address as it is now: it may have changed since the delivery was made.
        if person and row.channel in ADDRESS_FIELDS:
            row.address = person.address(row.channel) or ("" if person.stored else row.address)
        elif not person and turn.config:
            row.address = turn.config.destination
        event = occasion.row
        result = Result(row, version, turn, quiet=event.entrance == Entrance.STATUS)
        result.sensitive = event.data if event.sensitive else ""
        return Job(result, turn, occasion, read_step(row.step), person)

    def prepared(self) -> Iterator[tuple[Result, Message | None]]:
        """Each row's message; or, with no message, its result."""
        deadline, slow = time.monotonic() + MOST_SECONDS, set()
        for job in self.jobs:
            if job.turn in slow or time.monotonic() > deadline:
                yield job.result.put_back(), None
                continue
            began = time.thread_time()
            message = self._guarded(job)
            renders = job.step.get("template") or job.step.get("whatsapp_template")
            if (took := time.thread_time() - began) > SLOW_SECONDS and renders:
                job.result.yields = took * GIVE_WAY
                slow.add(job.turn)
            yield job.result, message

    def _guarded(self, job: Job) -> Message | None:
        try:
            return self._message(job)
        except LiquidError as error:
            job.result.end(Status.FAILED, error.code, str(error))
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:
            log_fault(f"Preparing delivery {job.result.row.id}", error)
            detail = f"Preparing the message failed unexpectedly ({type(error).__name__})."
            job.result.end(Status.FAILED, "internal_error", detail)
        return None

    def _message(self, job: Job) -> Message | None:
        result, row = job.result, job.result.row
        if refusal := self._refusal(job):
            result.end(*refusal)
            return None
        configs = _configs(job)
        captured = _is_captured(job.occasion.profile, row.address)
        if row.channel != Channel.IN_APP and not _placed(job, configs, captured):
            return None
        if (content := self._content(job, [] if captured else configs)) is None:
            return None
        message = self._addressed(job, content)
        if message.whatsapp:
            content["whatsapp"] = compose.shown(message.whatsapp)
        if row.channel == Channel.SMS:
            content["encoding"], content["segments"] = sms.measure(message.text)
        if result.sensitive:
            result.sensitive += f" {message.subject} {message.text}"
        else:
            result.content = content or None
        if row.channel == Channel.IN_APP:
            result.end(Status.DELIVERED)
            return None
        if captured:
            result.account = Account(0, 0, row.channel, Capture.name, {})
            return message
        return message if _entrusted(job, configs, message) else None

    def _content(self, job: Job, configs: list[Config]) -> dict[str, Any] | None:
        step, occasion = job.step, job.occasion
        recipient = job.person.fields if job.person else None
        if not (key := step.get("whatsapp_template")):
            return content_of(step, occasion, occasion.context(recipient))
        sources = step.get("parameters") or occasion.message.get("parameters", {})
        context = occasion.context(recipient)
        return compose.compose(job.result, key, sources, context, configs, self.now)

    def _refusal(self, job: Job) -> tuple[str, str, str] | None:
        row, event = job.result.row, job.occasion.row
        if row.expires_at and row.expires_at <= self.now:
            return Status.FAILED, "expired", expiry_detail(row.detail)
        if event.erased:
            return Status.FAILED, "erased", "The event's data has been erased."
        if event.sensitive and row.channel == Channel.IN_APP:
            return Status.SKIPPED, "sensitive", "An inbox would keep what must not be kept."
        if job.person and (refusal := job.person.refusal(row.channel, row.address)):
            return Status.SKIPPED, *refusal
        if row.channel == Channel.PUSH and not any(
            device.token == row.address
            for device in self.directory.devices(row.tenant_id, row.recipient)
        ):
            return Status.SKIPPED, "no_address", "The recipient no longer has this device."
        if why := self._suppression(job, row.address):
            return Status.SKIPPED, "suppressed", f"The address is on the suppression list ({why})."
        return None

    def _suppression(self, job: Job, address: str) -> str:
        required = job.step.get("required", False)
        return self.suppressed.reason(job.result.row.tenant_id, address, required=required)

    def _addressed(self, job: Job, content: dict[str, Any]) -> Message:
        row, extras, config = job.result.row, job.occasion.message, job.turn.config
        message = Message(
            id=str(row.id),
            channel=Channel(row.channel),
            address=row.address,
            event=job.occasion.source_event,
            callback_url=config.callback_url if config else "",
            expires_at=row.expires_at,
            **content,
        )
        if not extras:
            return message
        cc, bcc = (
            tuple(
                address
                for address in extras.get(name, ())
                if not (
                    self._suppression(job, address) or _is_captured(job.occasion.profile, address)
                )
            )
            for name in ("cc", "bcc")
        )
        attachments = self._attachments(row.event_id) if "attachments" in extras else ()
        return replace(
            message, reply_to=extras.get("reply_to", ""), cc=cc, bcc=bcc, attachments=attachments
        )

    def _attachments(self, event_id: UUID) -> tuple[Attachment, ...]:
        if event_id not in self.attachments:
            rows = models.Attachment.objects.filter(event_id=event_id).order_by("pk")
            self.attachments[event_id] = tuple(
                Attachment(row.filename, row.content_type, bytes(row.content)) for row in rows
            )
        return self.attachments[event_id]


def expiry_detail(last: str) -> str:
    return f"Its ttl passed before it could be sent. {last}".strip()


def _copied(occasion: Occasion) -> list[str]:
    return [*occasion.message.get("cc", ()), *occasion.message.get("bcc", ())]


def _is_captured(profile: Profile, address: str) -> bool:
    if settings.TIDINGS_TEST_MODE:
        return True
    return profile.test_mode and address.lower() not in map(str.lower, profile.test_allow)


def _configs(job: Job) -> list[Config]:
    row, step = job.result.row, job.step
    named = (row.channel in DESTINATION_CHANNELS and row.config) or step.get("config", "")
    return job.turn.configs.for_message(
        row.channel, job.occasion.row.source, step.get("app", ""), named
    )


def _placed(job: Job, configs: list[Config], captured: bool) -> bool:
    """Whether the row is in the right lane. If not, its result moves it or fails it."""
    result, turn = job.result, job.turn
    if turn.divert_to in configs:
        result.put_back(turn.divert_to)
    elif turn.config in configs and not turn.divert_to:
        return True
    elif configs:
        # A row with nowhere else to go must not be diverted again and again.
        result.row.pinned = "config" in job.step or turn.config is configs[0]
        result.put_back(configs[0])
    elif captured:
        return True
    else:
        detail = f"There is no active {result.row.channel} config for this message."
        result.end(Status.FAILED, "no_channel_config", detail)
    return False


def _entrusted(job: Job, configs: list[Config], message: Message) -> bool:
    """Whether the lane's config takes the message. If not, its result moves it or fails it."""
    result, config = job.result, job.turn.config
    assert config
    if _can_handle(config, message):
        result.config, result.account = config, config.account
        if not result.row.pinned and len(configs) > 1:
            result.first = next((other for other in configs if not other.paused), None)
            later = configs[configs.index(config) + 1 :]
            result.fallback = next(
                (other for other in later if other in job.turn.open_siblings), None
            )
        return True
    if able := next((other for other in configs if _can_handle(other, message)), None):
        result.row.pinned = True
        result.put_back(able)
    else:
        result.end(
            Status.FAILED, "unsupported", f"The config {config.key} cannot carry this message."
        )
    return False


def _can_handle(config: Config, message: Message) -> bool:
    try:
        return sender().provider(config.account).can_handle(message)
    except BadConfig:
        # The send will meet the same error, and hold the lane for it.
        return True
