"""Compares what was accepted, what arrived and what Tidings recorded. It needs no install."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import inf


@dataclass(frozen=True)
class Arrival:
    number: int
    event_id: str
    webhook_id: str
    at: float


@dataclass(frozen=True)
class Delivery:
    status: str
    # When each attempt whose outcome is unknown began.
    unknown_at: tuple[float, ...] = ()


@dataclass
class Injection:
    """One injected fault. Whatever happens until the next one begins is attributed to it."""

    name: str
    may_duplicate: bool
    began: float
    ended: float = inf
    # How many sends or requests were in flight.
    in_flight: int = 0
    note: str = ""
    recovery_seconds: float | None = None

    def count(self, moments):
        return sum(self.began <= moment < self.ended for moment in moments)


@dataclass
class Evidence:
    # The event id that each number's 202 gave.
    accepted: dict[int, str]
    # Sent without a key and not answered with a 202: these may or may not have been stored.
    unconfirmed: set[int]
    ledger: list[Arrival]
    deliveries: dict[str, Delivery]
    injections: list[Injection] = field(default_factory=list)
    # What went wrong while the run was under way.
    errors: list[str] = field(default_factory=list)

    def arrivals(self):
        by_number = defaultdict(list)
        for arrival in self.ledger:
            by_number[arrival.number].append(arrival)
        return dict(by_number)

    def duplicates_at(self):
        return [again.at for copies in self.arrivals().values() for again in copies[1:]]

    def unknown_at(self):
        return [at for delivery in self.deliveries.values() for at in delivery.unknown_at]


def find_violations(evidence):
    """Return each kind of violated guarantee, with a count and an example."""
    found = defaultdict(list)
    for kind, case in [
        *_check_events(evidence),
        *_check_deliveries(evidence),
        *_check_injections(evidence),
    ]:
        found[kind].append(case)
    kinds = [f"{kind}: {len(cases)}, such as {cases[0]}" for kind, cases in found.items()]
    return evidence.errors + kinds


def _check_events(evidence):
    arrivals = evidence.arrivals()
    for number in sorted(evidence.accepted.keys() - arrivals.keys()):
        yield "accepted but never arrived", f"event {evidence.accepted[number]}"
    for number, copies in arrivals.items():
        first, case = copies[0], f"event {copies[0].event_id}"
        if number not in evidence.accepted and number not in evidence.unconfirmed:
            yield "arrived but never accepted", case
        if {copy.event_id for copy in copies} != {evidence.accepted.get(number, first.event_id)}:
            yield "became a second event", case
        elif {copy.webhook_id for copy in copies} != {first.webhook_id}:
            yield "arrived under two ids", case
        elif not (delivery := evidence.deliveries.get(first.webhook_id)):
            yield "arrived with no delivery on record", case
        elif len(copies) - 1 > len(delivery.unknown_at):
            yield "more duplicates than unknown outcomes", case


def _check_deliveries(evidence):
    arrived = {arrival.webhook_id for arrival in evidence.ledger}
    for delivery_id, delivery in evidence.deliveries.items():
        if delivery.status not in ("sent", "delivered"):
            yield f"left in `{delivery.status}`", f"delivery {delivery_id}"
        elif delivery_id not in arrived:
            yield "recorded as sent but never arrived", f"delivery {delivery_id}"


def _check_injections(evidence):
    repeats = evidence.duplicates_at() + evidence.unknown_at()
    for injection in evidence.injections:
        if injection.recovery_seconds is None:
            yield "faults with no recovery", injection.name
        elif not injection.in_flight:
            yield "faults that met no work in flight", injection.name
        if not injection.may_duplicate and injection.count(repeats):
            yield "faults that must repeat nothing, and did", injection.name
