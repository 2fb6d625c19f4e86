"""The story of an event: its arrival, what the rules decided, and each delivery's way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Prefetch, QuerySet

from notifications.admin.deliveries import message_panel, withheld
from notifications.delivery import explain
from notifications.models import Attempt, Delivery, Event, Receipt, Rule
from notifications.routing.preview import passed_over
from notifications.routing.rules import Rule as Selector
from notifications.states import Entrance, EventStatus, Status
from tenants.admin.display import TONES, Panel, badge, link, table, url_of

MOST_TRIES = 10
MOST_RULES = 50
LARGEST_SHOWN = 200_000
ENTRANCES = {
    Entrance.EVENT: "As an event",
    Entrance.SEND: "As a direct send, which needs no rule",
    Entrance.INGEST: "By a signed webhook",
    Entrance.STATUS: "As a change of a delivery's status",
}
# Any other detail of a decision may quote the event's data.
PLAIN_REASONS = ("sensitive", "condition_false", "routing_error")


@dataclass(frozen=True, slots=True)
class Moment:
    title: str
    text: str = ""
    at: datetime | None = None
    tone: str = ""
    # Folded away under its title.
    panel: Panel | None = None


@dataclass(frozen=True, slots=True)
class Way:
    heading: str
    state: str
    moments: list[Moment]


@dataclass(frozen=True, slots=True)
class Story:
    heading: str
    state: str
    moments: list[Moment]
    ways: list[Way]
    more: str = ""


def with_history(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    attempts = Attempt.objects.defer("request", "reply").order_by("-pk")[:MOST_TRIES]
    return deliveries.prefetch_related(
        "lane__tenant__daily_counts",
        "lane__config",
        Prefetch("event", Event.objects.defer("data", "options", "message", "decisions")),
        Prefetch("attempts", attempts, to_attr="last_attempts"),
        Prefetch("receipts", Receipt.objects.order_by("-pk")[:MOST_TRIES], to_attr="last_receipts"),
    )


def rules_for(tenant_id: int) -> list[Rule]:
    rules = Rule.objects.filter(tenant=tenant_id).order_by("key")
    return list(rules.only("key", "event_type", "source", "active"))


def story_of(
    event: Event, deliveries: Sequence[Delivery], rules: list[Rule], more: str = ""
) -> Story:
    """`deliveries` come from `with_history`."""
    moments = [*_arrival(event), *_decisions(event, rules)]
    heading = link(url_of(Event, event.pk), event.type)
    return Story(heading, badge(event.status), moments, [_way(row) for row in deliveries], more)


def _arrival(event: Event) -> Iterator[Moment]:
    source = f", from {event.source}" if event.source else ""
    how = f"{ENTRANCES[Entrance(event.entrance)]}{source}."
    hidden = " It is sensitive, so its data and messages are never shown." * event.sensitive
    yield Moment("Received", how + hidden, event.created_at, "good")
    if event.status == EventStatus.RECEIVED:
        yield Moment("Waiting to be routed", "No worker has taken it yet.", tone="wait")
    elif event.status == EventStatus.CANCELLED:
        yield Moment("Cancelled", "Nothing more of it starts.")


def detail_of(event: Event, decision: dict[str, Any]) -> str:
    is_plain = not event.sensitive or decision["reason"] in PLAIN_REASONS
    return str(decision["detail"]) if is_plain else _words(decision["reason"])


def _decisions(event: Event, rules: list[Rule]) -> Iterator[Moment]:
    for made in event.decisions[:MOST_RULES]:
        verb = "matched" if made["matched"] else "did not match"
        title = f"Rule {made['rule']} {verb}" if made["rule"] else _words(made["reason"])
        yield Moment(title, detail_of(event, made), tone="wait" if made["reason"] else "good")
    if unshown := len(event.decisions[MOST_RULES:]):
        yield Moment(f"{unshown:,} more rules", "They are on the event's page.")
    is_for_rules = event.entrance in (Entrance.EVENT, Entrance.INGEST)
    others = _other_rules(event, rules) if is_for_rules else None
    if event.status == EventStatus.UNMATCHED:
        yield Moment("No rule matched", "So nothing was sent.", tone="bad", panel=others)
    elif event.status == EventStatus.ROUTED and others:
        yield Moment("Other rules did not apply", panel=others)


def _other_rules(event: Event, rules: list[Rule]) -> Panel | None:
    decided = {made["rule"] for made in event.decisions}
    others = [rule for rule in rules if rule.key not in decided]
    # Those for this very type are the likeliest to have been expected.
    others.sort(key=lambda rule: rule.event_type != event.type)
    rows = [(rule, _why_not(rule, event)) for rule in others[:MOST_RULES]]
    note = "Judged by the rules as they are now."
    note += f" {len(others) - len(rows):,} more are not listed." * (len(others) > len(rows))
    return table("Why not", ("Rule", "Why not"), rows, note=note) if rows else None


def _why_not(rule: Rule, event: Event) -> str:
    selector = Selector((), rule.key, rule.event_type, rule.source)
    if not selector.selects(event.type, event.source):
        return str(passed_over(selector, event.type)["detail"])
    if not rule.active:
        return "The rule is not active."
    return "The rule was added, changed or switched on after the event."


def _way(delivery: Any) -> Way:
    event = delivery.event
    moments = [
        Moment(
            f"Attempt {attempt.number}: {_outcome(attempt)}",
            f"Through {attempt.config or attempt.provider or 'no config'}, "
            f"in {attempt.seconds:.2f} s. {attempt.detail}",
            attempt.started_at,
            "good" if attempt.outcome == "sent" else "bad",
        )
        for attempt in delivery.last_attempts
    ]
    moments += [
        Moment(
            f"Receipt: {receipt.status}",
            "" if event.sensitive or receipt.detail == receipt.status else receipt.detail,
            receipt.created_at,
            TONES.get(receipt.status, ""),
        )
        for receipt in delivery.last_receipts
    ]
    # A receipt may come before its attempt is recorded, but never before it began.
    moments.sort(key=lambda moment: moment.at or delivery.created_at)
    step = delivery.step
    by = [f"{name} {step[name]}" for name in ("rule", "template") if step.get(name)]
    created = Moment("Created", f"By {', with '.join(by)}." if by else "", delivery.created_at)
    heading = link(url_of(Delivery, delivery.pk), str(delivery)[:100])
    last = [*_standing(delivery), *_message(delivery)]
    return Way(heading, badge(delivery.status), [created, *moments, *last])


def _outcome(attempt: Attempt) -> str:
    return attempt.outcome.replace("_", " ") + " failure" * (attempt.outcome == "temporary")


def _standing(delivery: Any) -> Iterator[Moment]:
    """Where it is now, unless its attempts and receipts have said so."""
    reason, detail = explain.reason_of(delivery)
    if delivery.event.sensitive and delivery.last_receipts:
        detail = ""
    why = f": {reason.replace('_', ' ')}" if reason and reason != delivery.status else ""
    if delivery.status == Status.PENDING:
        due = f"Due at {delivery.due_at:%Y-%m-%d %H:%M:%S} UTC."
        yield Moment(f"Waiting{why}", f"{detail} {due}", tone="wait")
    elif delivery.status == Status.SENDING:
        yield Moment("Being sent", tone="wait")
    elif reason:
        at = None if delivery.last_receipts else delivery.ended_at
        yield Moment(_words(delivery.status) + why, detail, at, TONES.get(delivery.status, "wait"))


def _message(delivery: Delivery) -> Iterator[Moment]:
    if withheld(delivery.event) or not (delivery.attempt_count or delivery.content):
        return
    if delivery.size + len(str(delivery.content)) > LARGEST_SHOWN:
        yield Moment("The message", link(url_of(Delivery, delivery.pk), "On its own page."))
    else:
        yield Moment("The message", panel=message_panel(delivery))


def _words(code: str) -> str:
    return code.replace("_", " ").capitalize()
