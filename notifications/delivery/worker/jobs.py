"""Loads what claimed rows need in order to be sent: events, recipients and suppressions."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from uuid import UUID

from channels_app.email.mailboxes import split_mailbox
from channels_app.messages import Attachment, Channel
from notifications.content.context import EventContext
from notifications.delivery.worker.claim import Claim, LaneBatch
from notifications.recipients import preferences
from notifications.recipients.opt_outs import Addressee, OptOutLookup
from notifications.recipients.people import (
    ADDRESS_FIELDS,
    Person,
    RecipientDirectory,
)
from notifications.recipients.suppressions import SuppressionLookup
from notifications.rules.steps import Step, parse_step
from notifications.sql import events
from notifications.sql.deliveries import ClaimedDelivery
from notifications.sql.timing import DigestItem
from tenants import jsontext
from tenants.profile import profile_of


@dataclass(slots=True)
class Job:
    """One claimed delivery while it is checked and rendered."""

    row: ClaimedDelivery
    lane_batch: LaneBatch
    event: EventContext
    step: Step
    person: Person | None
    # For a push: its device's platform, if that is known.
    platform: str = ""
    # A digest's first entries, the events of those that it lists, and how many it has in all.
    digest_items: list[DigestItem] = field(default_factory=list)
    digest_events: list[EventContext] = field(default_factory=list)
    digest_count: int = 0
    # For a fallback: each event whose earlier steps it must stop, with the event's notification.
    overdue: dict[UUID, UUID] = field(default_factory=dict)

    @property
    def has_attachments(self) -> bool:
        """A direct send carries its files. A rule's step has to ask for the event's."""
        return "attachments" in self.event.message and (self.step.attachments or not self.step.rule)


@dataclass
class JobBatch:
    """The jobs of one claim. What they share is read in a few queries."""

    lane_batches: list[LaneBatch]
    now: datetime
    events: dict[UUID, EventContext]
    directory: RecipientDirectory
    # For a preview. The deliveries are not stored, so they have no history to read or write.
    dry_run: bool = False

    @classmethod
    def load(cls, claim: Claim) -> "JobBatch":
        rows = [row for batch in claim.lane_batches for row in batch.rows]
        versions = {batch.lane.tenant_id: batch.lane.version for batch in claim.lane_batches}
        contexts = {
            event.id: EventContext(event, profile_of(event.tenant_id, versions[event.tenant_id]))
            for event in events.load({row.event_id for row in rows}, options=False).values()
        }
        recipients = ((row.tenant_id, row.recipient) for row in rows if row.recipient)
        return cls(claim.lane_batches, claim.now, contexts, RecipientDirectory(recipients))

    def __post_init__(self) -> None:
        # Small batches first: a quiet tenant should not wait for a busy one's rendering.
        batches = sorted(self.lane_batches, key=lambda batch: len(batch.rows))
        self.jobs = [self._new_job(batch, row) for batch in batches for row in batch.rows]
        channel = batches[0].rows[0].channel
        addresses = {(job.row.tenant_id, job.row.address) for job in self.jobs}
        for event in self.events.values() if channel == Channel.EMAIL else ():
            addresses.update((event.row.tenant_id, address) for address in cc_and_bcc(event))
        self._suppressed = SuppressionLookup(channel, addresses)

    def _new_job(self, batch: LaneBatch, row: ClaimedDelivery) -> Job:
        step, person = parse_step(row.step), None
        if step.is_personal:
            person = self.directory.person(row.tenant_id, row.recipient, jsontext.loads(row.person))
        # Use the current address, which may have changed since routing.
        if person and row.channel in ADDRESS_FIELDS:
            row.address = person.address(row.channel) or ("" if person.stored else row.address)
        elif not person and batch.config:
            row.address = batch.config.destination
        return Job(row, batch, self.events[row.event_id], step, person)

    @cached_property
    def _opt_outs(self) -> OptOutLookup:
        optional = (job for job in self.jobs if not job.step.required)
        addressees = (_addressee(job, job.person) for job in optional if job.person)
        return OptOutLookup(self.jobs[0].row.channel, addressees)

    def opt_out_reason(self, job: Job, person: Person) -> tuple[str, str] | None:
        """The reason and detail if preferences block this optional message, or else None."""
        row = job.row
        defaults = preferences.defaults_of(row.tenant_id, job.lane_batch.lane.version)
        return self._opt_outs.reason(_addressee(job, person), job.step, defaults)

    def suppression_reason(self, job: Job, address: str, *, marketing: bool = False) -> str:
        tenant_id, required = job.row.tenant_id, job.step.required
        return self._suppressed.reason(tenant_id, address, required=required, marketing=marketing)

    @cached_property
    def attachments(self) -> dict[UUID, tuple[Attachment, ...]]:
        """By event, for the jobs that carry them. A claim is limited by its events' sizes."""
        found: dict[UUID, tuple[Attachment, ...]] = defaultdict(tuple)
        for row in events.attachments({j.row.event_id for j in self.jobs if j.has_attachments}):
            file = Attachment(row.filename, row.content_type, row.content, row.content_id)
            found[row.event_id] += (file,)
        return found


def _addressee(job: Job, person: Person) -> Addressee:
    row, name = job.row, ADDRESS_FIELDS.get(job.row.channel)
    from_file = "upload" in job.event.message and name in jsontext.loads(row.person)
    return Addressee(row.tenant_id, person, row.address.lower(), from_file)


def cc_and_bcc(event: EventContext) -> list[str]:
    mailboxes = (*event.message.get("cc", ()), *event.message.get("bcc", ()))
    return [split_mailbox(text)[1] for text in mailboxes]
