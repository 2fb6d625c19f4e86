"""Which rules apply to an event, and for whom. Each decision carries its reason."""

from dataclasses import dataclass, field
from typing import Any

from notifications.content.context import Occasion
from notifications.content.liquid import Condition, LiquidError, compile_condition
from notifications.recipients.people import Directory, Person
from notifications.routing.audience import Audience, Groups, audience_of
from notifications.routing.rules import Rule, selected

# Of every rule that is refused. Nobody may change it.
_NOBODY = Audience()


@dataclass(slots=True)
class Match:
    """A rule whose type and source select the event, and what became of it."""

    rule: Rule
    matched: bool = True
    reason: str = ""
    detail: str = ""
    audience: Audience = field(default_factory=Audience)

    def refuse(self, reason: str, detail: str) -> None:
        self.matched, self.reason, self.detail = False, reason, detail

    def decision(self) -> dict[str, Any]:
        detail = self.detail
        if problems := self.audience.problems:
            detail = " ".join(filter(None, [detail, *problems]))
        return {
            "rule": self.rule.key,
            "matched": self.matched,
            "reason": self.reason,
            "detail": detail,
        }


def candidates(occasion: Occasion, version: int) -> list[Rule]:
    event, options = occasion.row, occasion.options
    if "step" in options:
        category, required = options.get("category", ""), options.get("required", False)
        return [Rule([options["step"]], category=category, required=required)]
    return selected(event.tenant_id, version, event.type, event.source)


def match(rule: Rule, occasion: Occasion, groups: Groups) -> Match:
    """All that can be decided without the stored recipients."""
    found = Match(rule, True, "", "", _NOBODY)
    if occasion.row.sensitive and rule.key and rule.event_type != occasion.row.type:
        found.refuse(
            "sensitive", "A sensitive event matches only rules that name its type exactly."
        )
    elif rule.condition and not (condition := groups.condition(rule.condition)).mentions_recipient:
        _ask(found, condition, [occasion.context()])
    if found.matched:
        found.audience = audience_of(rule, occasion, groups)
    return found


def chosen(found: Match, occasion: Occasion, directory: Directory) -> dict[str, Person]:
    """The people who hear of the event through this rule, by audience key."""
    tenant_id = occasion.row.tenant_id
    people = {
        key: directory.person(tenant_id, said.get("id"), said)
        for key, said in found.audience.people.items()
    }
    if len(people) > 1:
        people = _without_repeats(people)
    if excluded := occasion.options.get("exclude"):
        people = _without(set(excluded), people)
    source = found.rule.condition
    if source and (condition := compile_condition(source)).mentions_recipient:
        contexts = [occasion.context(person.fields) for person in people.values()]
        answers = _ask(found, condition, contexts or [occasion.context()])
        if found.audience.large_topics:
            # It is still to be asked of their recipients.
            found.matched, found.reason, found.detail = True, "", ""
        return {key: people[key] for key, yes in zip(people, answers, strict=False) if yes}
    return people


def _ask(found: Match, condition: Condition, contexts: list[dict[str, Any]]) -> list[bool]:
    """Ask the condition in each context. The rule is refused if it holds in none."""
    answers, failure = [], ""
    for context in contexts:
        try:
            answers.append(condition.holds(context))
        except LiquidError as error:
            answers.append(False)
            failure = failure or str(error)
    if any(answers):
        found.detail = failure
    elif failure:
        found.refuse("condition_error", failure)
    else:
        found.refuse("condition_false", "The condition does not hold.")
    return answers


def _without(excluded: set[str], people: dict[str, Person]) -> dict[str, Person]:
    """A recipient is excluded by id, and a one-off address by itself."""
    addresses = {entry.lower() for entry in excluded}

    def is_excluded(fields: dict[str, Any]) -> bool:
        if fields["id"] is not None:
            return fields["id"] in excluded
        return not addresses.isdisjoint((fields["email"].lower(), fields["phone"]))

    return {key: person for key, person in people.items() if not is_excluded(person.fields)}


def _without_repeats(people: dict[str, Person]) -> dict[str, Person]:
    """Drop one-off addresses that belong to someone else who is listed."""
    seen: set[str] = set()
    kept = {}
    for key, person in sorted(people.items(), key=lambda item: item[1].fields["id"] is None):
        addresses = {person.fields["email"].lower(), person.fields["phone"]} - {""}
        if person.fields["id"] is not None or not addresses <= seen:
            kept[key] = person
        seen |= addresses
    return kept
