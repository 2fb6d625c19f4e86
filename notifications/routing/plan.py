"""Plans an event's notifications and deliveries as unsaved rows, for routing and for previews."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from channels_app.configs import Config, configs_of
from channels_app.messages import Channel
from notifications.content.context import EventContext
from notifications.content.liquid import LiquidError, TimeBudget, compile_value
from notifications.content.pinning import snapshot_steps
from notifications.models import Expansion
from notifications.models.fields import new_id
from notifications.models.lanes import lane_key
from notifications.models.notifications import SkipReason
from notifications.recipients.people import Person, RecipientDirectory
from notifications.recipients.skips import skipped_row
from notifications.routing import digests
from notifications.routing.audience import LookupCache
from notifications.routing.decisions import TooLarge, routing_result
from notifications.routing.matching import Addressee, Match, match_rule, select_people
from notifications.routing.unreached import may_miss_someone, unreached
from notifications.rules.catalogue import Rule
from notifications.rules.steps import Step
from notifications.sql.deliveries import NewDelivery, NotificationRow, SkippedRow
from notifications.sql.events import RoutingResult
from notifications.states import Entrance, Status
from tenants import jsontext

# The most that an event's listed recipients, or one chunk of its topics, may come to.
MAX_PLAN_BYTES = 128 * 1024 * 1024
# The most that one transaction writes, about 1,000 deliveries. Other tenants' events wait for it.
MAX_CHUNK_BYTES = 1280 * 1024
ROW_OVERHEAD_BYTES = 1000
SKIPPED_ROW_BYTES = 300
DUPLICATE = (SkipReason.DUPLICATE.value, SkipReason.DUPLICATE.label)


@dataclass(slots=True)
class Plan:
    """Call `match`, load the recipients that the matches name, then call `build_rows`."""

    event: EventContext
    version: int
    now: datetime
    matches: list[Match] = field(default_factory=list)
    notifications: list[NotificationRow] = field(default_factory=list)
    deliveries: list[NewDelivery] = field(default_factory=list)
    digest_entries: list[digests.PlannedEntry] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)
    expansions: list[Expansion] = field(default_factory=list)
    size: int = 0
    # Whether to plan everyone at once, as a preview does, and leave nobody to an expansion.
    is_whole: bool = False
    # An event may evaluate thousands of conditions and values, so they share one time limit.
    time_budget: TimeBudget = field(default_factory=TimeBudget)
    # Set by `match`, so only in the plan of an event's first chunks.
    lookups: LookupCache | None = None

    def match(self, rules: Sequence[Rule], lookups: LookupCache) -> None:
        self.lookups = lookups
        with self.time_budget:
            self.matches = [match_rule(rule, self.event, lookups) for rule in rules]

    def build_rows(self, directory: RecipientDirectory) -> None:
        """Plan one chunk of each rule's audience."""
        for match in self.matches:
            if match.has_audience():
                self._plan_chunk(match, directory)
        if self.lookups and may_miss_someone(self.event, self.matches):
            with self.time_budget:
                rows = unreached(self.event, self.matches, self.lookups)
            self.skipped += rows
            self.size += SKIPPED_ROW_BYTES * len(rows)

    def result(self) -> RoutingResult:
        decisions = [match.decision(self.event) for match in self.matches]
        has_work = bool(self.notifications or self.expansions)
        return routing_result(self.event.row.id, decisions, has_work)

    def _plan_chunk(self, match: Match, directory: RecipientDirectory) -> None:
        rule, event = match.rule, self.event.row
        required = rule.required or self.event.options.get("required", False)
        steps = snapshot_steps(rule, event.tenant_id, self.version, event.sensitive, required)
        personal = [step for step in steps if step.is_personal]
        people: list[Addressee] = []
        if match.audience.people:
            with self.time_budget:
                people = select_people(match, self.event, directory)
        remaining = personal if match.applies() else steps
        if len(remaining) < len(steps):
            self._plan_destinations(rule, [step for step in steps if not step.is_personal])
        later = []
        # People who were left for later are not left again, so that an erasure cannot miss them.
        may_defer = not (self.is_whole or match.audience.chosen)
        for addressee in people if personal else ():
            if may_defer and self.size >= MAX_CHUNK_BYTES and not addressee.reason:
                later.append(addressee)
            else:
                self._plan_person(match, personal, addressee, directory)
        if later:
            self._defer(match, personal, later)
        if not remaining:
            # Webhook and chat steps need no recipients.
            match.reason = ""
        elif rest := match.audience.rest:
            rest.reason, rest.problems = match.reason, match.audience.problems
            self._add_expansion(rest, replace(rule, steps=remaining))

    def _defer(self, match: Match, steps: list[Step], people: list[Addressee]) -> None:
        """Leave these people's deliveries to the expander, in chunks."""
        steps_size = sum(ROW_OVERHEAD_BYTES + len(step.json) for step in steps)
        chunks: list[list[Any]] = []
        chunk_ends = 0
        for to in people:
            if self.size >= chunk_ends:
                chunks.append([])
                chunk_ends = self.size + MAX_CHUNK_BYTES
            given = match.audience.people[to.key]
            chunks[-1].append([given, sorted(to.duplicates)])
            self._add_size(steps_size + len(steps) * len(jsontext.dumps(given)))
        rule = replace(match.rule, steps=steps, condition="")
        for chunk in chunks:
            self._add_expansion(Expansion(topics=[], skip=[], people=chunk), rule)

    def _add_expansion(self, expansion: Expansion, rule: Rule) -> None:
        expansion.tenant_id, expansion.event_id = self.event.row.tenant_id, self.event.row.id
        expansion.rule = replace(rule, to=(), copied=True).to_dict()
        expansion.priority, expansion.turn_at = self._priority(rule), self.now
        self.expansions.append(expansion)

    def _add_size(self, size: int) -> None:
        self.size += size
        if self.size > MAX_PLAN_BYTES:
            raise TooLarge(f"Its deliveries would take over {MAX_PLAN_BYTES:,} bytes. Use a topic.")

    def _plan_destinations(self, rule: Rule, steps: list[Step]) -> None:
        notification = self._add_notification(rule, "", None)
        for step in steps:
            for config in self._destinations(step):
                row = self._new_delivery(notification, rule, step, config)
                row.address = config.destination if config else ""
                self._add_delivery(row, step, None)

    def _plan_person(
        self, match: Match, steps: list[Step], to: Addressee, directory: RecipientDirectory
    ) -> None:
        rule, event, fields = match.rule, self.event.row, to.person.fields
        if to.reason:
            self.skipped.append(skipped_row(event.tenant_id, event.id, rule.key, to.reason, fields))
            return
        notification = self._add_notification(rule, to.key, fields["id"])
        given = match.audience.people[to.key]
        overrides = jsontext.dumps({k: v for k, v in given.items() if k != "id"})
        for rule_step in steps:
            for step, address in self._addresses(rule_step, to.person, directory):
                config = next(iter(self._configs(step)), None)
                row = self._new_delivery(notification, rule, step, config)
                row.address, row.person = address, overrides
                self._add_delivery(row, step, to)

    def _add_delivery(self, row: NewDelivery, step: Step, to: Addressee | None) -> None:
        self._add_size(ROW_OVERHEAD_BYTES + len(row.person) + len(row.step))
        why = DUPLICATE if to and row.address.lower() in to.duplicates else None
        # A delivery that is due later is checked then, when the person may have an address.
        if to and not why and row.due_at <= self.now:
            why = to.person.why_unreachable(row.channel, row.address)
        if why:
            row.status, row.ended_at, (row.reason, row.detail) = Status.SKIPPED.value, self.now, why
        elif step.digest:
            try:
                self._add_to_digest(row, step, to)
                return
            except LiquidError as error:
                row.status, row.ended_at = Status.FAILED.value, self.now
                row.reason, row.detail = error.code, f"The digest's key: {error}"
        self.deliveries.append(row)

    def _add_to_digest(self, row: NewDelivery, step: Step, to: Addressee | None) -> None:
        assert step.digest
        profile, joins_at, person = self.event.profile, row.due_at, to.person if to else None
        variables = self.event.variables(person.fields if person else None)
        with self.time_budget:
            value = compile_value(step.digest.key).resolve(variables)
        source = self.event.row.source
        if step.config and not all(c.is_in_scope(source, step.app) for c in self._configs(step)):
            # A digest is sent or refused as a whole, so this event must not join those in scope.
            value = f"{value}\0{source}"
        row.digest_key = digests.key_of(row, step, to.key if to else "", str(value))
        closes = digests.closes_at(step.digest, joins_at, variables["timezone"])
        # The digest stays open through quiet hours, so that a night's events make one message.
        row.due_at = (person and person.quiet_until(closes, step, row.priority, profile)) or closes
        # Each event expires by itself, and the digest is sent without it.
        expires_at, row.expires_at = row.expires_at and row.expires_at + (closes - joins_at), None
        row.reason, row.detail = "digesting", "It gathers further events until it is due."
        self.digest_entries.append(digests.PlannedEntry(row, step.index, joins_at, expires_at))

    def _priority(self, rule: Rule) -> int:
        if rule.priority is None or "priority" in self.event.options:
            return self.event.row.priority
        return rule.priority

    def _configs(self, step: Step) -> list[Config]:
        event = self.event.row
        configs = configs_of(event.tenant_id, self.version)
        return configs.for_message(
            step.channel, event.source, step.app, step.config, step.from_domain
        )

    def _destinations(self, step: Step) -> Sequence[Config | None]:
        event = self.event.row
        if event.entrance == Entrance.STATUS:
            subscribers = configs_of(event.tenant_id, self.version).subscribers
            return [config for config in subscribers if event.type in config.status_events]
        # Without a config there is still a delivery, so that it fails visibly and can be replayed.
        return self._configs(step) or [None]

    def _addresses(
        self, step: Step, person: Person, directory: RecipientDirectory
    ) -> Iterator[tuple[Step, str]]:
        if step.channel != Channel.PUSH:
            yield step, person.address(step.channel)
            return
        event = self.event.row
        # Tokens change, so a push that is due later looks up its devices then.
        is_scheduled = (event.send_at or step.delay) and not step.digest
        is_later = is_scheduled and self._scheduled_at(step) > self.now
        key = person.fields["id"]
        pushes = [] if is_later else directory.push_steps(event.tenant_id, key, step)
        yield from pushes or [(step, "")]

    def _add_notification(
        self, rule: Rule, audience_key: str, recipient: str | None
    ) -> NotificationRow:
        owner = (self.event.row.tenant_id, self.event.row.id, rule.key)
        row = NotificationRow(new_id(), *owner, audience_key, recipient, rule.category, self.now)
        self.notifications.append(row)
        return row

    def _scheduled_at(self, step: Step) -> datetime:
        start = self.event.row.send_at or self.event.row.created_at
        return start + timedelta(seconds=step.delay) if step.delay else start

    def _new_delivery(
        self, notification: NotificationRow, rule: Rule, step: Step, config: Config | None
    ) -> NewDelivery:
        event, due_at = self.event.row, self._scheduled_at(step)
        ttl = self.event.options.get("ttl", rule.ttl)
        # Other deliveries are due now, even if the web server's clock is ahead of the database's.
        is_scheduled = event.send_at or step.delay is not None
        return NewDelivery(
            id=new_id(),
            tenant_id=event.tenant_id,
            event_id=event.id,
            notification_id=notification.id,
            recipient=notification.recipient,
            person="{}",
            channel=step.channel,
            address="",
            step=step.json,
            size=event.size,
            lane_id=lane_key(event.tenant_id, step.channel, config.id if config else None),
            config=config.key if config else "",
            pinned=bool(step.config),
            priority=self._priority(rule),
            due_at=max(due_at, self.now) if is_scheduled else self.now,
            expires_at=due_at + timedelta(seconds=ttl) if ttl else None,
            created_at=self.now,
            upload_id=event.upload_id,
        )
