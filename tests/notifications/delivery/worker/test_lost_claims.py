import dataclasses
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection, transaction
from msgspec.structs import replace

from channels_app.errors import Temporary
from channels_app.messages import Exchange
from channels_app.transport.sender import Outcome
from notifications import tasks
from notifications.delivery import upkeep
from notifications.delivery.worker.capacity import LatencyTracker, WorkerCapacity
from notifications.delivery.worker.claim import claim
from notifications.delivery.worker.record import record
from notifications.delivery.worker.results import Decision, Result, Target
from notifications.models import Delivery, Lane
from notifications.models.lanes import LONG_AGO
from tests.harness import wait_until


def claimed(decision):
    (batch,) = claim("webhook", WorkerCapacity()).lane_batches
    return Result(batch.rows[0], batch.lane.version, decision, batch)


def test_a_result_of_a_lost_claim_is_dropped_beside_one_of_the_new_claim(tenant, receiver):
    tenant.webhook(receiver)
    tenant.send("webhook")
    tasks.DRAIN_TASKS["route"]()
    stale = claimed(Decision("pending"))
    Delivery.objects.update(lease_until=LONG_AGO)
    upkeep.recover_leases()
    for model in (Delivery, Lane):
        model.objects.update(due_at=LONG_AGO)
    fresh = claimed(Decision("sent"))

    record([fresh, stale])

    assert (tenant.delivery()["status"], Lane.objects.get().in_flight) == ("sent", 0)


def test_a_last_attempt_is_never_prefetched(tenant, receiver):
    """A crash would spend it, and so fail a delivery that was never tried again."""
    tenant.webhook(receiver, max_in_flight=1, retry={"max_attempts": 2})
    tenant.rule("webhook")
    tenant.events(4)
    tasks.DRAIN_TASKS["route"]()
    for place, pk in enumerate(Delivery.objects.order_by("pk").values_list("pk", flat=True)):
        due_at = LONG_AGO + timedelta(seconds=place)
        Delivery.objects.filter(pk=pk).update(due_at=due_at, spent=[1, 0, 1, 0][place])
    Lane.objects.update(due_at=LONG_AGO)
    quick = LatencyTracker()
    quick.add([(Lane.objects.get().key, 0.001)])

    (batch,) = claim("webhook", WorkerCapacity(latency=quick)).lane_batches

    assert [(row.spent, row.holds_slot) for row in batch.rows] == [(1, True), (0, False)]


@pytest.mark.production
def test_a_breaker_update_does_not_lose_a_change_to_the_count_in_flight(tenant, receiver):
    """The failed row holds no slot and moves to another lane, so only its breaker is written."""
    tenant.webhook(receiver, key="first")
    tenant.send("webhook")
    tasks.DRAIN_TASKS["route"]()
    result = claimed(Decision("pending"))
    config, result.row.holds_slot = result.lane_batch.config, False
    failed = replace(
        result,
        target=Target(config.account, config),
        outcome=Outcome(None, Temporary("Down."), Exchange(), 0),
        decision=Decision("pending", move_to=dataclasses.replace(config, id=config.id + 1)),
    )
    lane = Lane.objects.filter(pk=result.row.lane_id)

    def record_in_another_worker():
        with closing(connection):
            record([failed])

    with ThreadPoolExecutor() as pool, transaction.atomic():
        lane.update(in_flight=0)
        pool.submit(record_in_another_worker)
        wait_until(is_waiting_for_a_lock)

    assert lane.values_list("in_flight", "failures").get() == (0, 1)


def is_waiting_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()
