from datetime import timedelta

from notifications import tasks
from notifications.delivery import upkeep
from notifications.delivery.claim import claim
from notifications.delivery.record import record
from notifications.delivery.results import Result
from notifications.delivery.room import Pace, Room
from notifications.models import Delivery, Lane
from notifications.models.lanes import LONG_AGO
from notifications.sql import dialect


def claimed():
    (turn,) = claim("webhook", Room()).turns
    return Result(turn.rows[0], turn.lane.version, turn)


def test_a_result_of_a_lost_claim_is_dropped_beside_one_of_the_new_claim(tenant, receiver):
    tenant.webhook(receiver)
    tenant.send("webhook")
    tasks.DRAIN_TASKS["route"]()
    stale = claimed()
    Delivery.objects.update(lease_until=LONG_AGO)
    upkeep.recover_leases()
    for model in (Delivery, Lane):
        model.objects.update(due_at=LONG_AGO)
    fresh = claimed()

    with dialect.working() as now:
        record([fresh.end("sent"), stale.put_back()], now)

    assert (tenant.delivery()["status"], Lane.objects.get().in_flight) == ("sent", 0)


def test_a_last_attempt_is_never_claimed_ahead_of_a_slot(tenant, receiver):
    """A crash would spend it, and so fail a delivery that was never tried again."""
    tenant.webhook(receiver, max_in_flight=1, retry={"max_attempts": 2})
    tenant.rule("webhook")
    tenant.events(4)
    tasks.DRAIN_TASKS["route"]()
    for place, pk in enumerate(Delivery.objects.order_by("pk").values_list("pk", flat=True)):
        due_at = LONG_AGO + timedelta(seconds=place)
        Delivery.objects.filter(pk=pk).update(due_at=due_at, spent=[1, 0, 1, 0][place])
    Lane.objects.update(due_at=LONG_AGO)
    quick = Pace()
    quick.note([(Lane.objects.get().key, 0.001)])

    (turn,) = claim("webhook", Room(pace=quick)).turns

    assert [(row.spent, row.holds_slot) for row in turn.rows] == [(1, True), (0, False)]
