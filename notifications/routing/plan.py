"""What an event leads to, as rows that are not yet stored. Routing and previews both use it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from channels_app.configs import Config, configs_of
from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.content.catalogue import pins_of
from notifications.content.context import Occasion
from notifications.content.liquid import Allowance, LiquidError
from notifications.models import Expansion
from notifications.models.fields import new_id
from notifications.models.lanes import lane_key
from notifications.recipients.people import Directory, Person
from notifications.routing import digests
from notifications.routing.audience import Groups
from notifications.routing.matching import Match, chosen, match
from notifications.routing.rules import Rule
from notifications.sql.deliveries import NewDelivery, NotificationRow
from notifications.sql.events import Routed
from notifications.states import Entrance, EventStatus, Status
from tenants import jsontext

# What one transaction may hold of one event. Large topics are spread over many.
MOST_BYTES = 128 * 1024 * 1024
ROW_BYTES = 1000


class TooLarge(Exception):
    pass


@dataclass(slots=True)
class Plan:
    occasion: Occasion
    version: int
    now: datetime
    matches: list[Match] = field(default_factory=list)
    notifications: list[NotificationRow] = field(default_factory=list)
    deliveries: list[NewDelivery] = field(default_factory=list)
    joinings: list[digests.Joining] = field(default_factory=list)
    expansions: list[Expansion] = field(default_factory=list)
    size: int = 0
    # An event may ask for thousands of conditions and values, so they share their time.
    allowance: Allowance = field(default_factory=Allowance)

    def match(self, rules: Sequence[Rule], groups: Groups) -> None:
        with self.allowance:
            self.matches = [match(rule, self.occasion, groups) for rule in rules]

    def expand(self, directory: Directory) -> None:
        for found in self.matches:
            if not found.matched:
                continue
            with self.allowance:
                people = chosen(found, self.occasion, directory)
            if found.matched:
                self._follow(found, people, directory)

    def verdict(self) -> Routed:
        matched = [found for found in self.matches if found.matched]
        if not matched:
            status, reason = EventStatus.UNMATCHED, "no_rule"
        else:
            leads_on = self.deliveries or self.joinings or self.expansions
            status, reason = EventStatus.ROUTED, "" if leads_on else matched[0].reason
        decisions = [found.decision() for found in self.matches if found.rule.key or found.reason]
        return Routed(self.occasion.row.id, status.value, reason, jsontext.dumps(decisions))

    def _follow(self, found: Match, people: dict[str, Person], directory: Directory) -> None:
        rule = found.rule
        steps = self._copies(rule)
        personal = [step for step in steps if step["channel"] not in DESTINATION_CHANNELS]
        if len(personal) < len(steps):
            notification = self._notify(rule, "", None)
            for step in steps:
                for config in self._destinations(step) if step not in personal else ():
                    row = self._deliver(
                        notification, rule, step, config, config.destination if config else ""
                    )
                    self._place(row, step, "", None)
        if personal and found.audience.large_topics:
            self._expand_later(found, personal)
        elif personal and not people:
            found.reason, found.detail = "no_recipients", "There is nobody to notify."
        for key, person in people.items() if personal else ():
            notification = self._notify(rule, key, person.fields["id"])
            said = jsontext.dumps(
                {k: v for k, v in found.audience.people[key].items() if k != "id"}
            )
            for step in personal:
                for placed, address in self._addresses(step, person, directory):
                    row = self._deliver(notification, rule, placed, self._carrier(placed), address)
                    row.person = said
                    self._place(row, step, key, person)

    def _copies(self, rule: Rule) -> list[dict[str, Any]]:
        """The steps as their deliveries keep them, so that later edits do not reach them."""
        if rule.copied:
            return list(rule.steps)
        event = self.occasion.row
        kinds = {step["channel"] in DESTINATION_CHANNELS for step in rule.steps}
        about = {"rule": rule.key, "category": rule.category, "required": rule.required}
        copies = []
        for index, step in enumerate(rule.steps):
            more = {**about, "index": index, "mixed": "unless" in step and len(kinds) > 1}
            copy = step | {name: value for name, value in more.items() if value}
            if "template" in step:
                copy |= pins_of(event.tenant_id, self.version).get(step["template"], {})
            # A digest would keep it, and show it beside other events.
            if event.sensitive:
                copy.pop("digest", None)
            copies.append(copy)
        return copies

    def _place(
        self, row: NewDelivery, step: dict[str, Any], audience: str, person: Person | None
    ) -> None:
        self.size += ROW_BYTES + len(row.person) + len(row.step)
        if self.size > MOST_BYTES:
            raise TooLarge(
                f"Its deliveries would take more than {MOST_BYTES:,} bytes. Use a topic."
            )
        # What is due later is judged then: the person may have an address by that time.
        if person and row.due_at <= self.now and (no := person.refusal(row.channel, row.address)):
            row.status, row.ended_at, (row.reason, row.detail) = Status.SKIPPED.value, self.now, no
        elif "digest" in step:
            try:
                self._join(row, step, audience, person)
                return
            except LiquidError as error:
                row.status, row.ended_at = Status.FAILED.value, self.now
                row.reason, row.detail = error.code, f"The digest's key: {error}"
        self.deliveries.append(row)

    def _join(
        self, row: NewDelivery, step: dict[str, Any], audience: str, person: Person | None
    ) -> None:
        profile, joins_at = self.occasion.profile, row.due_at
        context = self.occasion.context(person.fields if person else None)
        with self.allowance:
            row.digest_key = digests.key_of(row, step, audience, context)
        closes = digests.closes_at(step["digest"], joins_at, context["timezone"])
        # Left open through quiet hours, a night's events make one message.
        row.due_at = (person and person.quiet_until(closes, step, row.priority, profile)) or closes
        # Each event expires by itself, and the digest goes on without it.
        expires_at, row.expires_at = row.expires_at and row.expires_at + (closes - joins_at), None
        row.reason, row.detail = "digesting", "It gathers further events until it is due."
        self.joinings.append(digests.Joining(row, step.get("index", 0), joins_at, expires_at))

    def _expand_later(self, found: Match, steps: list[dict[str, Any]]) -> None:
        event = self.occasion.row
        named = [said["id"] for said in found.audience.people.values() if "id" in said]
        self.expansions.append(
            Expansion(
                tenant_id=event.tenant_id,
                event_id=event.id,
                rule=asdict(replace(found.rule, steps=steps, to=(), copied=True)),
                topics=found.audience.large_topics,
                skip=named,
                priority=self._priority(found.rule),
                turn_at=self.now,
            )
        )

    def _priority(self, rule: Rule) -> int:
        is_set = rule.priority is None or "priority" in self.occasion.options
        return self.occasion.row.priority if is_set else rule.priority or 0

    def _configs(self, step: dict[str, Any]) -> list[Config]:
        event = self.occasion.row
        return configs_of(event.tenant_id, self.version).for_message(
            step["channel"], event.source, step.get("app", ""), step.get("config", "")
        )

    def _carrier(self, step: dict[str, Any]) -> Config | None:
        return next(iter(self._configs(step)), None)

    def _destinations(self, step: dict[str, Any]) -> Sequence[Config | None]:
        event = self.occasion.row
        if event.entrance == Entrance.STATUS:
            subscribers = configs_of(event.tenant_id, self.version).subscribers
            return [config for config in subscribers if event.type in config.status_events]
        # With none, there is still a delivery, to fail where it can be seen and replayed.
        return self._configs(step) or [None]

    def _addresses(
        self, step: dict[str, Any], person: Person, directory: Directory
    ) -> Iterator[tuple[dict[str, Any], str]]:
        if step["channel"] != Channel.PUSH:
            yield step, person.address(step["channel"])
            return
        event = self.occasion.row
        # Tokens change, so a push that is due later learns its devices then.
        is_later = (event.send_at or step.get("delay")) and "digest" not in step
        pushes = [] if is_later else directory.pushes(event.tenant_id, person.fields["id"], step)
        yield from pushes or [(step, "")]

    def _notify(self, rule: Rule, audience: str, recipient: str | None) -> NotificationRow:
        event = self.occasion.row
        row = NotificationRow(
            new_id(),
            event.tenant_id,
            event.id,
            rule.key,
            audience,
            recipient,
            rule.category,
            self.now,
        )
        self.notifications.append(row)
        return row

    def _deliver(
        self,
        notification: NotificationRow,
        rule: Rule,
        step: dict[str, Any],
        config: Config | None,
        address: str,
    ) -> NewDelivery:
        event, options = self.occasion.row, self.occasion.options
        due_at = event.send_at or event.created_at
        if "delay" in step:
            due_at += timedelta(seconds=step["delay"])
        ttl = options.get("ttl", rule.ttl)
        # The clock that stamped the event may run ahead of the database's.
        is_timed = event.send_at or "delay" in step
        return NewDelivery(
            id=new_id(),
            tenant_id=event.tenant_id,
            event_id=event.id,
            notification_id=notification.id,
            recipient=notification.recipient,
            person="{}",
            channel=step["channel"],
            address=address,
            step=jsontext.dumps(step),
            size=event.size,
            lane_id=lane_key(event.tenant_id, step["channel"], config.id if config else None),
            config=config.key if config else "",
            pinned="config" in step,
            priority=self._priority(rule),
            due_at=max(due_at, self.now) if is_timed else self.now,
            expires_at=due_at + timedelta(seconds=ttl) if ttl else None,
            created_at=self.now,
        )
