import re
import signal

import pytest

from tests.acceptance.steps import forward_to, numbers_at, post_numbers, wait_until_sent
from tests.fakes.http import Receiver
from tests.harness import wait_until

SHORT_LEASE = {"TIDINGS_LEASE_SECONDS": "3"}


def test_kill_9_in_the_middle_of_2000_events_loses_none(new_install):
    install = new_install(env=SHORT_LEASE).start()
    with Receiver(delay=0.3) as receiver:
        tenant = forward_to(receiver, install)
        post_numbers(tenant, range(1000))
        wait_until(lambda: len(receiver.requests) > 200)
        post_numbers(tenant, range(1000, 2000))
        install.kill()
        assert len(receiver.requests) < 2000

        if install.postgres:
            install.redis.restart()  # No ring survives either.
        receiver.delay = 0
        install.start()
        deliveries = wait_until_sent(tenant, 2000)

    assert set(numbers_at(receiver)) == set(range(2000))
    # Whatever arrived twice did so under one id.
    ids = {request.headers["webhook-id"] for request in receiver.requests}
    assert ids == {delivery["id"] for delivery in deliveries}


def test_sigterm_finishes_the_sends_in_flight_and_repeats_none(new_install):
    install = new_install().start()
    with Receiver(delay=1) as receiver:
        tenant = forward_to(receiver, install, max_in_flight=20)
        post_numbers(tenant, range(200))
        wait_until(lambda: receiver.requests)
        assert set(install.stop()) == {0}
        assert len(receiver.requests) < 200

        receiver.delay = 0
        install.start()
        deliveries = wait_until_sent(tenant, 200)

    assert numbers_at(receiver) == list(range(200))
    assert {delivery["attempt_count"] for delivery in deliveries} == {1}
    assert "Traceback" not in install.logs()


@pytest.mark.production
def test_a_dropped_database_connection_makes_the_channel_task_retry(new_install, postgres):
    install = new_install(env=SHORT_LEASE).start()
    with Receiver(delay=1) as receiver:
        tenant = forward_to(receiver, install, max_in_flight=10)
        post_numbers(tenant, range(50))
        wait_until(lambda: receiver.requests)
        postgres.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s",
            [install.database],
        )
        worker = install.process("worker")
        worker.wait_for(lambda: re.search(r"deliver_webhook: Retry in \d+s", worker.log()))
        receiver.delay = 0
        wait_until_sent(tenant, 50)

    assert set(numbers_at(receiver)) == set(range(50))


@pytest.mark.production
def test_redis_restarts_twice_in_three_seconds_and_no_worker_does(new_install):
    install = new_install().start()
    with Receiver() as receiver:
        tenant = forward_to(receiver, install)
        post_numbers(tenant, [0])
        wait_until_sent(tenant, 1)
        before = [process.family() for process in install.processes]

        for start in (1, 21):
            install.redis.stop()
            assert install.client.get("/readyz").expect(200)["status"] == "degraded"
            for number in range(start, start + 10):
                post_numbers(tenant, [number])
            install.redis.start()
            for number in range(start + 10, start + 20):
                post_numbers(tenant, [number])
        wait_until_sent(tenant, 41)

    assert numbers_at(receiver) == list(range(41))
    assert [process.family() for process in install.processes] == before


@pytest.mark.production
def test_the_api_answers_503_while_the_database_is_down_then_recovers(new_install, postgres):
    install = new_install().start()
    with Receiver() as receiver:
        tenant = forward_to(receiver, install)
        postgres.execute(f"ALTER DATABASE {install.database} ALLOW_CONNECTIONS false")
        postgres.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s",
            [install.database],
        )
        assert tenant.post("events", {"type": "refused"}).status == 503
        assert install.client.get("/readyz").status == 503
        assert install.client.get("/healthz").status == 200

        postgres.execute(f"ALTER DATABASE {install.database} ALLOW_CONNECTIONS true")
        post_numbers(tenant, [1])
        wait_until_sent(tenant, 1)


@pytest.mark.embedded
def test_ctrl_c_stops_up_cleanly(new_install):
    up = new_install().up().process("up")
    assert up.stop(signal.SIGINT) == 0
    assert "Traceback" not in up.log()
