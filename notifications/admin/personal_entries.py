"""Describes an event's outcome for one person: in full on their timeline, and in brief."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone
from django.utils.html import format_html_join

from notifications.admin.recipient_events import Outcome
from notifications.admin.timeline_entries import (
    MAX_RULES_SHOWN,
    UNROUTED,
    Entry,
    Timeline,
    build_timeline,
    current_state,
    decision_detail,
    decision_entry,
)
from notifications.models import Delivery, Rule, SkippedRecipient
from notifications.models.notifications import SkipReason
from notifications.states import EventStatus, Status
from tenants.admin.display import badge, link, url_of

NOT_REACHED = "Routing has not reached them yet."


def personal_timeline(
    outcome: Outcome, deliveries: Sequence[Delivery], rules: list[Rule], more: str
) -> Timeline:
    conditions = {rule.key: rule.condition for rule in rules}
    entries = list(_routing_entries(outcome, conditions))
    for status, reason in _digest_states(outcome):
        title = "Waiting for a digest" if status == Status.PENDING else "Left out of a digest"
        entries.append(Entry(title, reason, tone="wait"))
    return build_timeline(outcome.event, entries, deliveries, rules, more)


def _routing_entries(outcome: Outcome, conditions: dict[str, str]) -> Iterator[Entry]:
    """Each rule's decision for this person, which may differ from its decision for the event."""
    event = outcome.event
    decisions = {each["rule"]: each for each in event.decisions}
    for row in outcome.skipped:
        if row.reason == SkipReason.NO_RULE and event.status == EventStatus.UNMATCHED:
            # A later entry of the timeline says that no rule matched.
            yield Entry(f"For {outcome.name}", _through(row))
            continue
        by = f" of rule {row.rule}" if row.rule else ""
        text = _why_skipped(row)
        if row.reason == SkipReason.CONDITION_ERROR and row.rule in decisions:
            text += f" {decision_detail(event, decisions[row.rule])}"
        if row.reason == SkipReason.CONDITION_FALSE and conditions.get(row.rule):
            text += f" Its condition is now: {conditions[row.rule]}"
        yield Entry(f"{outcome.name} was left out{by}", text, tone="bad")
    for rule in sorted(outcome.waits_for):
        yield Entry(f"Waiting for rule {rule}" if rule else "Waiting", NOT_REACHED, tone="wait")
    explained = {*outcome.waits_for, *(row.rule for row in outcome.skipped)} - {""}
    others = [each for rule, each in decisions.items() if rule not in explained]
    others.sort(key=lambda each: each["rule"] not in outcome.notified_by)
    for decision in others[:MAX_RULES_SHOWN]:
        yield _decision_entry(outcome, decision)


def _decision_entry(outcome: Outcome, decision: dict[str, Any]) -> Entry:
    rule = decision["rule"]
    if not (rule and decision["matched"]) or rule in outcome.notified_by:
        return decision_entry(outcome.event, decision)
    text = f"It applied to the event, but not to them. {decision_detail(outcome.event, decision)}"
    return Entry(f"Rule {rule} is not for them", text.strip())


def _why_skipped(row: SkippedRecipient) -> str:
    return f"{row.get_reason_display()} {_through(row)}".strip()


def _through(row: SkippedRecipient) -> str:
    return f"They were named through the topic {row.topic}." if row.topic else ""


def _digest_states(outcome: Outcome) -> Iterator[tuple[str, str]]:
    """The status and the reason of each notification that is not in a digest's delivery."""
    for entry in outcome.digest_entries:
        if entry.cancelled:
            yield Status.CANCELLED, "The event was taken out of its digest."
        elif entry.delivery_id or (entry.expires_at and entry.expires_at <= timezone.now()):
            yield "expired", "The event expired before its digest was sent."
        else:
            yield Status.PENDING, f"It joins a digest at {entry.joins_at:%Y-%m-%d %H:%M:%S} UTC."
    has_rows = outcome.delivery_ids or outcome.digest_entries
    if outcome.notified_by and not has_rows and outcome.event.status == EventStatus.CANCELLED:
        yield Status.CANCELLED, "The event was cancelled before it joined a digest."


def summary(outcome: Outcome, deliveries: Sequence[Delivery]) -> str:
    """A line for each delivery, and for each reason why there is none."""
    line = '<p class="t-line">{} {} <span class="t-help">{}</span></p>'
    return format_html_join("", line, _summary_lines(outcome, deliveries))


def _summary_lines(
    outcome: Outcome, deliveries: Sequence[Delivery]
) -> Iterator[tuple[str, str, str]]:
    """Yields a status badge, its delivery or rule, and a reason."""
    waiting = badge("waiting", "wait")
    if outcome.event.status == EventStatus.RECEIVED:
        yield waiting, "", UNROUTED
    for delivery in deliveries:
        is_for_another = delivery.recipient not in (None, outcome.name)
        subject = str(delivery)[:100] + f", for {delivery.recipient}" * is_for_another
        reason = " ".join(entry.text or entry.title for entry in current_state(delivery))
        yield badge(delivery.status), link(url_of(Delivery, delivery.pk), subject), reason
    for status, reason in _digest_states(outcome):
        yield badge(status), "", reason
    for row in outcome.skipped:
        yield badge("left out", "bad"), _rule_name(row.rule), _why_skipped(row)
    for rule in sorted(outcome.waits_for):
        yield waiting, _rule_name(rule), NOT_REACHED


def _rule_name(key: str) -> str:
    return f"Rule {key}:" if key else ""
