"""Decides which rules match an event, and for which people. Each decision has a reason."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from notifications.content.context import EventContext
from notifications.content.liquid import Condition, LiquidError, compile_condition
from notifications.delivery.actions.changes import RESUMED_RULES
from notifications.models import Expansion
from notifications.models.notifications import SkipReason
from notifications.recipients.people import Person, RecipientDirectory
from notifications.routing.audience import Audience, LookupCache, first_chunk, next_chunk
from notifications.routing.decisions import DETAILS, NO_RECIPIENTS, REJECTIONS, rule_decision
from notifications.rules.catalogue import Rule, rules_for
from notifications.rules.steps import parse_step
from notifications.states import Entrance
from tenants import jsontext

SENSITIVE_PROBLEM = "A value could not be used. The reason is left out, as the event is sensitive."
# A rule's reason is the one that comes last here, among those of its people.
_PRECEDENCE = (NO_RECIPIENTS, SkipReason.CONDITION_FALSE, SkipReason.CONDITION_ERROR, "")


@dataclass(slots=True)
class Match:
    """A rule whose type and source select the event, with a chunk of its audience."""

    rule: Rule
    audience: Audience
    # Why nobody is notified so far, counting earlier chunks. Empty once somebody is.
    reason: str = NO_RECIPIENTS
    # The rule's condition, if it is evaluated for each person.
    condition: Condition | None = None

    def has_audience(self) -> bool:
        """Whether routing decides for each person. If not, it rejected the rule for everyone."""
        return bool(self.condition) or self.reason not in REJECTIONS

    def applies(self) -> bool:
        """Whether the rule is known to apply, so that its webhook and chat steps can run."""
        return not (self.condition and self.reason)

    def decision(self, event: EventContext) -> dict[str, Any]:
        """While chunks remain, the rule counts as matched."""
        reason = "" if self.audience.rest else self.reason
        problems = self.audience.problems
        sentences = [SENSITIVE_PROBLEM] if problems and event.row.sensitive else problems
        detail = " ".join([DETAILS.get(reason, ""), *sentences]).strip()
        return rule_decision(self.rule.key, reason, detail, matched=reason not in REJECTIONS)

    def evaluate(self, condition: Condition, variables: dict[str, Any]) -> str:
        """Returns why the condition is not met, or an empty string."""
        try:
            return "" if condition.is_met(variables) else SkipReason.CONDITION_FALSE.value
        except LiquidError as error:
            self.audience.add_problem(str(error))
            return SkipReason.CONDITION_ERROR.value


@dataclass(slots=True)
class Addressee:
    key: str
    person: Person
    # Why they are left out. Empty if they are notified.
    reason: str
    # The address that a one-off shares with someone who is notified before them.
    duplicates: Collection[str]


def candidate_rules(event: EventContext, version: int) -> list[Rule]:
    row, options = event.row, event.options
    if "step" in options:
        return [_direct_send_rule(jsontext.dumps(options["step"]), options.get("category", ""))]
    rules = rules_for(row.tenant_id, version, row.type, row.source)
    resumed = options.get(RESUMED_RULES)
    return [rule for rule in rules if rule.key in resumed] if resumed else rules


@lru_cache(1024)
def _direct_send_rule(step: str, category: str) -> Rule:
    return Rule([parse_step(step)], category=category)


def match_rule(rule: Rule, event: EventContext, lookups: LookupCache) -> Match:
    """Decide all that can be decided before the stored recipients are loaded."""
    match = Match(rule, Audience())
    if event.row.sensitive and rule.key and rule.event_type != event.row.type:
        match.reason = "sensitive"
    elif rule.condition:
        has_audience = rule.to or event.options.get("to") or event.row.entrance == Entrance.INGEST
        if (condition := lookups.condition(rule.condition)).mentions_recipient and has_audience:
            match.condition = condition
        else:
            match.reason = match.evaluate(condition, event.variables()) or NO_RECIPIENTS
    if match.reason not in REJECTIONS:
        match.audience = first_chunk(rule, event, lookups)
    return match


def resume_match(expansion: Expansion) -> Match:
    """The match that the expansion was saved from, with the next chunk of its audience."""
    rule = Rule.from_dict(expansion.rule)
    condition = compile_condition(rule.condition) if rule.condition else None
    per_person = condition if condition and condition.mentions_recipient else None
    return Match(rule, next_chunk(expansion), expansion.reason, per_person)


def select_people(
    match: Match, event: EventContext, directory: RecipientDirectory
) -> list[Addressee]:
    """Decide for each person of the chunk, and update the match's reason."""
    if chosen := match.audience.chosen:
        return [
            Addressee(
                key, directory.person(event.row.tenant_id, given.get("id"), given), "", chosen[key]
            )
            for key, given in match.audience.people.items()
        ]
    condition, exclude = match.condition, set(event.options.get("exclude", ()))
    exclude_addresses, people = {entry.lower() for entry in exclude}, []
    # The addresses of the people so far. A one-off that has one is the same person.
    excluded, taken, notified = set[str](), set[str](), set[str]()
    for key, given in sorted(match.audience.people.items(), key=lambda item: _rank(item[1])):
        person = directory.person(event.row.tenant_id, given.get("id"), given)
        addresses = {person.fields["email"].lower(), person.fields["phone"]} - {""}
        known = (
            addresses | {person.row.email.lower(), person.row.phone} if person.row else addresses
        )
        one_off = set() if "id" in given else addresses
        if given.get("id") in exclude or known & exclude_addresses or one_off & excluded:
            reason = SkipReason.EXCLUDED.value
            excluded |= addresses
        elif one_off and one_off <= taken:
            reason = SkipReason.DUPLICATE.value
        else:
            reason = match.evaluate(condition, event.variables(person.fields)) if condition else ""
            match.reason = max(match.reason, reason, key=_PRECEDENCE.index)
        people.append(Addressee(key, person, reason, one_off & notified))
        taken.update(() if reason and one_off else addresses)
        notified.update(() if reason else addresses)
    return people


def _rank(given: dict[str, Any]) -> int:
    """Recipients come first, then one-offs with both addresses, so the rest are the duplicates."""
    return 0 if "id" in given else 1 if given.get("email") and given.get("phone") else 2
