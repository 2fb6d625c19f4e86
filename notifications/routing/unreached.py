"""Finds the people whom an event or its rules name, but who are in no audience that is routed.

Routing gives everyone in an audience a notification or a skip record. Each person found here gets
a skip record too, so that their page lists the event. A topic gets one for all its subscribers.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from notifications.content.context import EventContext
from notifications.models import Expansion, Subscription, Topic
from notifications.models.notifications import SkipReason
from notifications.recipients.skips import skipped_row
from notifications.routing.audience import LookupCache, listed
from notifications.routing.matching import Match
from notifications.rules.catalogue import Rule
from notifications.sql.deliveries import SkippedRow

# Each of hundreds of rules may name a thousand people. No further rule is read after this many.
MAX_ROWS = 5000
_CONDITION_REASONS = (SkipReason.CONDITION_FALSE, SkipReason.CONDITION_ERROR)
# A rule with no `to` of its own, which stands for the event's.
_NO_RULE = Rule(())


def may_miss_someone(event: EventContext, matches: Sequence[Match]) -> bool:
    """A quick test: only the event's own `to`, or a rejected rule's audience, can go unrouted."""
    return bool(event.options.get("to")) or not all(map(Match.has_audience, matches))


def unreached(
    event: EventContext, matches: Sequence[Match], lookups: LookupCache
) -> list[SkippedRow]:
    """Call once the first chunks are planned."""
    routed = [match.audience for match in matches if match.has_audience() and _is_personal(match)]
    rows: dict[str, SkippedRow] = {}
    for rule, key, reason in _unrouted_lists(event, matches):
        if len(rows) >= MAX_ROWS:
            break
        audience, owner = listed(rule, event, lookups), (event.row.tenant_id, event.row.id)
        for name, entry in audience.people.items():
            if not (name in rows or any(name in each.people for each in routed)):
                rows[name] = skipped_row(*owner, key, reason, entry)
        for topic in audience.topics:
            if not any(topic in each.topics for each in routed):
                row = skipped_row(*owner, key, reason, {"topic": topic})
                rows.setdefault(f"topic:{topic}", row)
    if not rows:
        return []
    later = _subscribers([each.rest for each in routed if each.rest], list(rows.values()))
    return [row for row in rows.values() if row.recipient not in later]


def _is_personal(match: Match) -> bool:
    return any(step.is_personal for step in match.rule.steps)


def _unrouted_lists(
    event: EventContext, matches: Sequence[Match]
) -> Iterator[tuple[Rule, str, str]]:
    """Yields each rule whose `to` was not routed, with the rule's key and the reason to record."""
    # Whether the event's own `to` is accounted for.
    is_covered = any(_is_personal(m) and m.has_audience() and not m.rule.to for m in matches)
    for match in matches:
        # A rule that is rejected as `sensitive` is passed over, because its `to` may read the data.
        is_rejected = match.reason in _CONDITION_REASONS and not match.has_audience()
        if is_rejected and _is_personal(match) and (match.rule.to or not is_covered):
            yield match.rule, match.rule.key, match.reason
            is_covered |= not match.rule.to
    if not is_covered and event.options.get("to"):
        yield _NO_RULE, *_why_not_routed(matches)


def _why_not_routed(matches: Sequence[Match]) -> tuple[str, str]:
    """The rule's key and the reason to record, if no rule sends to the event's own `to`."""
    routed = [match for match in matches if match.has_audience()]
    if personal := list(filter(_is_personal, routed)):
        return personal[0].rule.key, SkipReason.OTHER_AUDIENCE
    if routed:
        return routed[0].rule.key, SkipReason.NO_PERSONAL_STEP
    return "", SkipReason.NO_RULE


def _subscribers(expansions: list[Expansion], rows: list[SkippedRow]) -> set[str]:
    """The ids of the rows' recipients whom the later chunks of these expansions will route."""
    topics = [pk for each in expansions for pk in each.topics]
    if not topics:
        return set()
    found = Subscription.objects.filter(
        topic__in=topics,
        recipient__tenant=rows[0].tenant_id,
        recipient__key__in=[row.recipient for row in rows],
    )
    return set(found.values_list("recipient__key", flat=True))


def rest_of(expansion: Expansion, reason: str) -> list[SkippedRow]:
    """The records for what remains of an audience, if it will not be routed."""
    rule = Rule.from_dict(expansion.rule)
    if not any(step.is_personal for step in rule.steps):
        return []
    topics = Topic.objects.filter(pk__in=expansion.topics).values_list("key", flat=True)
    entries: list[Any] = [{"topic": key} for key in topics]
    entries += (given for given, _ in expansion.people)
    owner = (expansion.tenant_id, expansion.event_id)
    return [skipped_row(*owner, rule.key, reason, entry) for entry in entries]
