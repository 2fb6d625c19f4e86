"""A claim's rows with all that they need from the database, read in a few queries."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any
from uuid import UUID

from channels_app.messages import DESTINATION_CHANNELS, Attachment, Channel
from notifications import models
from notifications.content.context import Occasion
from notifications.delivery.claim import Claim, Turn
from notifications.delivery.results import Result
from notifications.recipients.people import ADDRESS_FIELDS, Directory, Person
from notifications.recipients.suppressions import Suppressed
from notifications.sql import events, people
from notifications.sql.deliveries import Claimed
from notifications.states import Entrance
from tenants import jsontext
from tenants.profile import profile_of

# Many rows share a step. Nobody may change what this returns.
read_step = lru_cache(4096)(jsontext.loads)


@dataclass(slots=True)
class Job:
    result: Result
    turn: Turn
    occasion: Occasion
    step: dict[str, Any]
    person: Person | None
    # Of a digest: the events that it shows, and how many it has in all.
    gathered: list[Occasion] = field(default_factory=list)
    total: int = 0


@dataclass(slots=True)
class Batch:
    turns: list[Turn]
    now: datetime
    occasions: dict[UUID, Occasion]
    directory: Directory
    # For a preview: nothing is stored, so there is no history to ask and none to write.
    rehearsal: bool = False
    jobs: list[Job] = field(init=False)
    suppressed: Suppressed = field(init=False)
    _chosen: dict[tuple[int, str], str] | None = None
    _attachments: dict[UUID, tuple[Attachment, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, claim: Claim) -> "Batch":
        rows = [row for turn in claim.turns for row in turn.rows]
        versions = {turn.lane.tenant_id: turn.lane.version for turn in claim.turns}
        occasions = {
            event_id: Occasion(event, profile_of(event.tenant_id, versions[event.tenant_id]))
            for event_id, event in events.load(
                {row.event_id for row in rows}, options=False
            ).items()
        }
        directory = Directory((row.tenant_id, row.recipient) for row in rows if row.recipient)
        return cls(claim.turns, claim.now, occasions, directory)

    def __post_init__(self) -> None:
        # Short turns first: a quiet tenant should not wait for a busy one's rendering.
        turns = sorted(self.turns, key=lambda turn: len(turn.rows))
        self.jobs = [self._job(turn, row) for turn in turns for row in turn.rows]
        channel = turns[0].rows[0].channel
        addresses = {(job.result.row.tenant_id, job.result.row.address) for job in self.jobs}
        if channel == Channel.EMAIL:
            occasions = self.occasions.values()
            addresses |= {(e.row.tenant_id, address) for e in occasions for address in _copied(e)}
        self.suppressed = Suppressed(channel, addresses)

    def _job(self, turn: Turn, row: Claimed) -> Job:
        occasion, person = self.occasions[row.event_id], None
        if row.channel not in DESTINATION_CHANNELS:
            person = self.directory.person(row.tenant_id, row.recipient, jsontext.loads(row.person))
        # The address as it is now: it may have changed since the delivery was made.
        if person and row.channel in ADDRESS_FIELDS:
            row.address = person.address(row.channel) or ("" if person.stored else row.address)
        elif not person and turn.config:
            row.address = turn.config.destination
        event = occasion.row
        result = Result(row, turn.lane.version, turn, quiet=event.entrance == Entrance.STATUS)
        result.sensitive = event.data if event.sensitive else ""
        return Job(result, turn, occasion, read_step(row.step), person)

    def preferences(self, job: Job) -> Any:
        """A recipient's own; or those of a one-off email address that has unsubscribed."""
        row = job.result.row
        if row.recipient or row.channel != Channel.EMAIL:
            return job.person.preferences if job.person else {}
        if self._chosen is None:
            rows = (other.result.row for other in self.jobs)
            self._chosen = people.address_preferences(
                {(r.tenant_id, r.address.lower()) for r in rows}
            )
        return jsontext.loads(self._chosen.get((row.tenant_id, row.address.lower()), "{}"))

    def suppression(self, job: Job, address: str) -> str:
        required = job.step.get("required", False)
        return self.suppressed.reason(job.result.row.tenant_id, address, required=required)

    def attachments(self, event_id: UUID) -> tuple[Attachment, ...]:
        if event_id not in self._attachments:
            rows = models.Attachment.objects.filter(event_id=event_id).order_by("pk")
            self._attachments[event_id] = tuple(
                Attachment(row.filename, row.content_type, bytes(row.content)) for row in rows
            )
        return self._attachments[event_id]


def _copied(occasion: Occasion) -> list[str]:
    return [*occasion.message.get("cc", ()), *occasion.message.get("bcc", ())]
