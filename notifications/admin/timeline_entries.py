"""Builds an event's timeline: its arrival, each rule's decision, and each delivery's history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Prefetch, QuerySet

from notifications.admin.deliveries import LARGE_EVENT_FIELDS, message_panel, why_withheld
from notifications.admin.skipped_recipients import left_out_by_rule, skipped_panels
from notifications.delivery import explain
from notifications.models import Attempt, Delivery, Event, Receipt, Rule
from notifications.preview.events import not_selected_decision
from notifications.routing.decisions import NO_RECIPIENTS
from notifications.rules.catalogue import Rule as CatalogueRule
from notifications.states import Entrance, EventStatus, Status
from tenants.admin.display import STATUS_TONES, Panel, badge, link, table, url_of

MAX_ATTEMPTS_SHOWN = 10
MAX_RULES_SHOWN = 50
MAX_MESSAGE_SIZE = 200_000
ENTRANCES = {
    Entrance.EVENT: "As an event",
    Entrance.SEND: "As a direct send, which needs no rule",
    Entrance.INGEST: "By a signed webhook",
    Entrance.STATUS: "As a change of a delivery's status",
}
UNROUTED = "No worker has taken it yet."
# Any other detail of a decision may quote the event's data.
REASONS_WITHOUT_DATA = ("sensitive", "condition_false", "routing_error")


@dataclass(frozen=True, slots=True)
class Entry:
    title: str
    text: str = ""
    at: datetime | None = None
    tone: str = ""
    # Shown collapsed, under the title.
    panel: Panel | None = None


@dataclass(frozen=True, slots=True)
class Timeline:
    """The history of an event, or of one of its deliveries."""

    heading: str
    state: str
    entries: list[Entry]
    deliveries: Sequence["Timeline"] = ()
    more: str = ""
    anchor: str = ""


def with_history(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    attempts = Attempt.objects.defer("request", "reply").order_by("-pk")[:MAX_ATTEMPTS_SHOWN]
    receipts = Receipt.objects.order_by("-pk")[:MAX_ATTEMPTS_SHOWN]
    return deliveries.prefetch_related(
        "lane__tenant__daily_counts",
        "lane__config",
        Prefetch("event", Event.objects.defer(*LARGE_EVENT_FIELDS)),
        Prefetch("attempts", attempts, to_attr="last_attempts"),
        Prefetch("receipts", receipts, to_attr="last_receipts"),
    )


def rules_for(tenant_id: int) -> list[Rule]:
    rules = Rule.objects.filter(tenant=tenant_id).order_by("key")
    return list(rules.only("key", "event_type", "source", "active", "condition"))


def event_timeline(
    event: Event, deliveries: Sequence[Delivery], rules: list[Rule], more: str
) -> Timeline:
    entries = []
    left_out = left_out_by_rule(event)
    for decision in event.decisions[:MAX_RULES_SHOWN]:
        entries.append(decision_entry(event, decision, left_out.get(decision["rule"], "")))
    if omitted := len(event.decisions[MAX_RULES_SHOWN:]):
        entries.append(Entry(f"{omitted:,} more rules", "They are on the event's page."))
    entries += (Entry(panel.title, panel=panel, tone="bad") for panel in skipped_panels(event))
    return build_timeline(event, entries, deliveries, rules, more)


def build_timeline(
    event: Event, routing: list[Entry], deliveries: Sequence[Delivery], rules: list[Rule], more: str
) -> Timeline:
    """`routing` says what the rules decided. `deliveries` come from `with_history`."""
    entries = [*_arrival(event), *routing, *_unmatched(event, rules)]
    heading = link(url_of(Event, event.pk), event.type)
    histories = [_delivery_timeline(delivery) for delivery in deliveries]
    return Timeline(heading, badge(event.status), entries, histories, more, f"event-{event.pk}")


def _arrival(event: Event) -> Iterator[Entry]:
    source = f", from {event.source}" if event.source else ""
    how = f"{ENTRANCES[Entrance(event.entrance)]}{source}."
    sensitive_note = " It is sensitive, so its data and messages are never shown." * event.sensitive
    yield Entry("Received", how + sensitive_note, event.created_at, "good")
    if event.status == EventStatus.RECEIVED:
        yield Entry("Waiting to be routed", UNROUTED, tone="wait")
    elif event.status == EventStatus.CANCELLED:
        yield Entry("Cancelled", "No more of its deliveries are started.")


def decision_detail(event: Event, decision: dict[str, Any]) -> str:
    may_show = not event.sensitive or decision["reason"] in REASONS_WITHOUT_DATA
    return str(decision["detail"]) if may_show else _label(decision["reason"])


def decision_label(decision: dict[str, Any], left_out: str) -> str:
    if not decision["matched"]:
        return "did not match"
    if decision["reason"] == NO_RECIPIENTS:
        return "matched for nobody"
    return "matched for some" if left_out else "matched"


def decision_entry(event: Event, decision: dict[str, Any], left_out: str = "") -> Entry:
    rule, reason = decision["rule"], decision["reason"]
    title = f"Rule {rule} {decision_label(decision, left_out)}" if rule else _label(reason)
    text = f"{decision_detail(event, decision)} {left_out}".strip()
    return Entry(title, text, tone="wait" if reason or left_out else "good")


def _unmatched(event: Event, rules: list[Rule]) -> Iterator[Entry]:
    is_for_rules = event.entrance in (Entrance.EVENT, Entrance.INGEST)
    others = _other_rules(event, rules) if is_for_rules else None
    if event.status == EventStatus.UNMATCHED:
        yield Entry("No rule matched", "So nothing was sent.", tone="bad", panel=others)
    elif event.status == EventStatus.ROUTED and others:
        yield Entry("Other rules did not apply", panel=others)


def _other_rules(event: Event, rules: list[Rule]) -> Panel | None:
    decided = {decision["rule"] for decision in event.decisions}
    others = [rule for rule in rules if rule.key not in decided]
    # Rules for this exact type come first: the user most likely expected them to match.
    others.sort(key=lambda rule: rule.event_type != event.type)
    rows = [(rule, _why_not_matched(rule, event)) for rule in others[:MAX_RULES_SHOWN]]
    note = "Based on the rules as they are now."
    note += f" {len(others) - len(rows):,} more are not listed." * (len(others) > len(rows))
    return table("Why not", ("Rule", "Why not"), rows, note=note) if rows else None


def _why_not_matched(rule: Rule, event: Event) -> str:
    matcher = CatalogueRule((), rule.key, rule.event_type, rule.source)
    if not matcher.selects(event.type, event.source):
        return str(not_selected_decision(matcher, event.type)["detail"])
    if not rule.active:
        return "The rule is not active."
    return "The rule was added, changed or switched on after the event."


def _delivery_timeline(delivery: Any) -> Timeline:
    entries = [_attempt_entry(attempt) for attempt in delivery.last_attempts]
    for receipt in delivery.last_receipts:
        omit_detail = delivery.event.sensitive or receipt.detail == receipt.status
        text = "" if omit_detail else receipt.detail
        if receipt.error:
            text = f"The {receipt.scope} was at fault, not the message. {receipt.detail}"
        tone = STATUS_TONES.get(receipt.status, "")
        entries.append(Entry(f"Receipt: {receipt.status}", text, receipt.created_at, tone))
    # A receipt may come before its attempt is recorded, but never before it began.
    entries.sort(key=lambda entry: entry.at or delivery.created_at)
    step = delivery.step
    by = [f"{name} {step[name]}" for name in ("rule", "template") if step.get(name)]
    created = Entry("Created", f"By {', with '.join(by)}." if by else "", delivery.created_at)
    heading = link(url_of(Delivery, delivery.pk), str(delivery)[:100])
    last = [*current_state(delivery), *_message(delivery)]
    return Timeline(heading, badge(delivery.status), [created, *entries, *last])


def _attempt_entry(attempt: Attempt) -> Entry:
    outcome = attempt.outcome.replace("_", " ") + " failure" * (attempt.outcome == "temporary")
    through = attempt.config or attempt.provider or "no config"
    text = f"Through {through}, in {attempt.seconds:.2f} s. {attempt.detail}"
    tone = "good" if attempt.outcome == "sent" else "bad"
    return Entry(f"Attempt {attempt.number}: {outcome}", text, attempt.started_at, tone)


def current_state(delivery: Any) -> Iterator[Entry]:
    """The delivery's current state, unless its attempts and receipts already show it."""
    reason, detail = explain.reason_of(delivery)
    if delivery.event.sensitive and delivery.last_receipts:
        detail = ""
    why = f": {reason.replace('_', ' ')}" if reason and reason != delivery.status else ""
    if delivery.status == Status.PENDING:
        due = f"Due at {delivery.due_at:%Y-%m-%d %H:%M:%S} UTC."
        yield Entry(f"Waiting{why}", f"{detail} {due}", tone="wait")
    elif delivery.status == Status.SENDING:
        yield Entry("Being sent", tone="wait")
    elif reason:
        at = None if delivery.last_receipts else delivery.ended_at
        tone = STATUS_TONES.get(delivery.status, "wait")
        yield Entry(_label(delivery.status) + why, detail, at, tone)


def _message(delivery: Delivery) -> Iterator[Entry]:
    if why_withheld(delivery.event) or not (delivery.attempt_count or delivery.content):
        return
    if delivery.size + len(str(delivery.content)) > MAX_MESSAGE_SIZE:
        yield Entry("The message", link(url_of(Delivery, delivery.pk), "On its own page."))
    else:
        yield Entry("The message", panel=message_panel(delivery))


def _label(code: str) -> str:
    return code.replace("_", " ").capitalize()
