"""The judge, given ledgers that were doctored to break one promise each."""

import pytest

from tests.chaos.judge import Arrival, Blow, Delivery, Evidence, judge


def honest():
    """Event 0 arrived once, event 1 twice around a kill, and event 2 got no answer."""
    return Evidence(
        accepted={0: "e0", 1: "e1"},
        doubtful={2},
        ledger=[Arrival(0, "e0", "d0", 1), Arrival(1, "e1", "d1", 11), Arrival(1, "e1", "d1", 15)],
        deliveries={"d0": Delivery("sent"), "d1": Delivery("sent", (14,))},
        blows=[Blow("SIGTERM", False, 0, 10, 1, "", 0.5), Blow("kill", True, 10, 20, 1, "", 5)],
    )


def arriving(*arrival):
    return lambda evidence: evidence.ledger.append(Arrival(*arrival, 16))


def recording(**deliveries):
    return lambda evidence: evidence.deliveries.update(deliveries)


def with_the_kill(**changes):
    return lambda evidence: vars(evidence.blows[1]).update(changes)


DOCTORED = {
    "accepted but never arrived": lambda evidence: evidence.accepted.update({3: "e3"}),
    "arrived but never accepted": arriving(9, "e9", "d0"),
    "became a second event": arriving(0, "e9", "d9"),
    "arrived under two ids": arriving(1, "e1", "d9"),
    "arrived with no delivery on record": arriving(2, "e2", "d2"),
    "more duplicates than unknown outcomes": arriving(1, "e1", "d1"),
    "left in `sending`": recording(d0=Delivery("sending")),
    "left in `failed`": recording(d0=Delivery("failed")),
    "recorded as sent but never arrived": recording(d9=Delivery("sent")),
    "faults with no recovery": with_the_kill(recovery_seconds=None),
    "faults that met no work in flight": with_the_kill(hit=0),
    "faults that must repeat nothing, and did": with_the_kill(may_repeat=False),
}


def broken(evidence):
    return [line.partition(":")[0] for line in judge(evidence)]


def test_an_honest_ledger_passes():
    assert broken(honest()) == []


@pytest.mark.parametrize("promise", DOCTORED)
def test_a_doctored_ledger_fails_for_that_reason_alone(promise):
    DOCTORED[promise](evidence := honest())
    assert broken(evidence) == [promise]


def test_one_delivery_s_unknown_outcome_does_not_excuse_another_s_duplicate():
    recording(d0=Delivery("sent", (14,)), d1=Delivery("sent"))(evidence := honest())
    assert broken(evidence) == ["more duplicates than unknown outcomes"]
