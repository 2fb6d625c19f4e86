from notifications import tasks
from notifications.delivery import upkeep
from notifications.delivery.claim import claim
from notifications.delivery.record import record
from notifications.delivery.results import Result
from notifications.delivery.room import Room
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
