"""The checker, given evidence that was altered to violate one guarantee at a time."""

import pytest

from tests.chaos.checker import Arrival, Delivery, Evidence, Injection, find_violations


def valid_evidence():
    """Event 0 arrived once, event 1 twice around a kill, and event 2 got no response."""
    return Evidence(
        accepted={0: "e0", 1: "e1"},
        unconfirmed={2},
        ledger=[Arrival(0, "e0", "d0", 1), Arrival(1, "e1", "d1", 11), Arrival(1, "e1", "d1", 15)],
        deliveries={"d0": Delivery("sent"), "d1": Delivery("sent", (14,))},
        injections=[
            Injection("SIGTERM", False, 0, 10, 1, "", 0.5),
            Injection("kill", True, 10, 20, 1, "", 5),
        ],
    )


def add_arrival(*arrival):
    return lambda evidence: evidence.ledger.append(Arrival(*arrival, 16))


def set_deliveries(**deliveries):
    return lambda evidence: evidence.deliveries.update(deliveries)


def change_kill(**changes):
    return lambda evidence: vars(evidence.injections[1]).update(changes)


VIOLATIONS = {
    "accepted but never arrived": lambda evidence: evidence.accepted.update({3: "e3"}),
    "arrived but never accepted": add_arrival(9, "e9", "d0"),
    "became a second event": add_arrival(0, "e9", "d9"),
    "arrived under two ids": add_arrival(1, "e1", "d9"),
    "arrived with no delivery on record": add_arrival(2, "e2", "d2"),
    "more duplicates than unknown outcomes": add_arrival(1, "e1", "d1"),
    "left in `sending`": set_deliveries(d0=Delivery("sending")),
    "left in `failed`": set_deliveries(d0=Delivery("failed")),
    "recorded as sent but never arrived": set_deliveries(d9=Delivery("sent")),
    "faults with no recovery": change_kill(recovery_seconds=None),
    "faults that met no work in flight": change_kill(in_flight=0),
    "faults that must repeat nothing, and did": change_kill(may_duplicate=False),
}


def violation_kinds(evidence):
    return [line.partition(":")[0] for line in find_violations(evidence)]


def test_valid_evidence_has_no_violations():
    assert violation_kinds(valid_evidence()) == []


@pytest.mark.parametrize("violation", VIOLATIONS)
def test_each_violation_is_reported_alone(violation):
    VIOLATIONS[violation](evidence := valid_evidence())
    assert violation_kinds(evidence) == [violation]


def test_one_delivery_s_unknown_outcome_does_not_excuse_another_s_duplicate():
    set_deliveries(d0=Delivery("sent", (14,)), d1=Delivery("sent"))(evidence := valid_evidence())
    assert violation_kinds(evidence) == ["more duplicates than unknown outcomes"]
