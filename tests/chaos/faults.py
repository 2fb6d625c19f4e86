"""The faults. Each function injects one, records the work in flight, and returns when it is over.

It may return a function, which is called once the install has recovered.
"""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import redis

from tests.fakes.http import DRIP, DRIP_HEAD, ENDLESS, HANG, RESET

BAD_RESPONSES_OF_EACH_KIND = 5
# Limits on response time. Tidings gives a frozen database 1 s to respond, then 3 s to connect.
MAX_RESPONSE_SECONDS, MAX_FROZEN_RESPONSE_SECONDS = 3, 8
MAX_RECONNECT_SECONDS = 8
LOCKING_A_LANE = """SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE client_port = ANY(%s) AND state = 'idle in transaction' AND backend_xid IS NOT NULL
    AND relation = 'notifications_lane'::regclass AND mode = 'RowExclusiveLock'"""


def kill_sender(testbed, injection):
    testbed.build_backlog()
    with testbed.freeze_while_sending() as (process, injection.in_flight):
        process.kill()
    testbed.start(process.name)


def stop_sender(testbed, injection):
    testbed.build_backlog()
    with testbed.freeze_while_sending() as (process, injection.in_flight):
        process.popen.terminate()
    assert process.popen.wait(60) == 0, f"{process.name} did not stop cleanly"
    testbed.start(process.name)


def freeze_worker(testbed, injection):
    """Freeze a worker with sends in flight, and a lane locked in an open transaction."""

    def locks_a_lane(ports):
        return testbed.postgres.execute(LOCKING_A_LANE, [list(ports)], testbed.install.database)

    with testbed.freeze_while_sending(locks_a_lane) as (_, injection.in_flight):
        began = time.monotonic()
        testbed.recover()
        injection.note = f"the other worker had caught up after {time.monotonic() - began:.1f} s"


def freeze_everything(testbed, injection):
    testbed.build_backlog()
    with testbed.freeze_while_sending() as (_, injection.in_flight):
        testbed.keep_flowing(testbed.plan.lease + 1)


def kill_web(testbed, injection):
    (web,), producers = testbed.running("web"), testbed.producers
    before = producers.unanswered

    def kill_if_busy():
        if not producers.waiting:
            return False
        with web.frozen():
            time.sleep(0.05)  # For responses that are already on their way.
            if busy := bool(producers.waiting):
                web.kill()
        return busy

    testbed.wait(kill_if_busy, "a request in flight", 0.001)
    testbed.start("web")
    injection.in_flight = producers.unanswered - before


def kill_everything(testbed, injection):
    names = [process.name for process in testbed.install.processes if process.running]
    testbed.build_backlog()
    with testbed.freeze_while_sending() as (_, injection.in_flight):
        testbed.install.kill()
    testbed.install.redis.restart()  # So that the queued wake-ups are lost too.
    for name in names:
        testbed.start(name)


def kill_beat(testbed, injection):
    (beat,) = testbed.running("beat")
    injection.in_flight = testbed.sends_in_flight()
    beat.kill()
    _start_beat(testbed)


def run_two_beats(testbed, injection):
    second = _start_beat(testbed)
    # Both beats ask for the dead worker's leases to be recovered.
    kill_sender(testbed, injection)
    return second.stop


def _start_beat(testbed):
    def heartbeats():
        sql = "SELECT id FROM notifications_heartbeat WHERE role = 'beat'"
        return set(testbed.postgres.execute(sql, database=testbed.install.database))

    known, beat = heartbeats(), testbed.start("beat")
    testbed.wait(lambda: heartbeats() - known, "beat to start", 0.2)
    return beat


def restart_redis(testbed, injection):
    injection.in_flight = testbed.sends_in_flight()
    testbed.install.redis.restart()


def flush_redis(testbed, injection):
    with redis.Redis.from_url(testbed.install.redis.url) as client:
        injection.in_flight = testbed.sends_in_flight()
        client.flushall()


def leave_redis_down(testbed, injection):
    injection.in_flight = testbed.sends_in_flight()
    testbed.install.redis.process.kill()
    injection.note = _without_redis(testbed, testbed.plan.outage)
    testbed.install.redis.start()
    with redis.Redis.from_url(testbed.install.redis.url) as client:
        began = time.monotonic()
        testbed.wait(lambda: client.info("clients")["blocked_clients"], "a worker to reconnect")
    took = time.monotonic() - began
    assert took < MAX_RECONNECT_SECONDS, f"the workers took {took:.1f} s to reconnect"


def freeze_redis(testbed, injection):
    injection.in_flight = testbed.sends_in_flight()
    with testbed.install.redis.process.frozen():
        injection.note = _without_redis(
            testbed, min(testbed.plan.outage, MAX_FROZEN_RESPONSE_SECONDS)
        )


def _without_redis(testbed, seconds):
    accepted = testbed.keep_flowing(seconds)
    assert accepted, "no event was accepted without Redis"
    began = time.monotonic()
    assert testbed.install.client.get("/readyz").expect(200)["status"] == "degraded"
    took = time.monotonic() - began
    assert took < MAX_RESPONSE_SECONDS, f"without Redis, /readyz took {took:.1f} s"
    return f"{accepted:,} events accepted in its {seconds:g} s"


def crash_postgres(testbed, injection):
    testbed.build_backlog()
    injection.in_flight = testbed.sends_in_flight()
    testbed.postgres.process.stop(signal.SIGQUIT)  # What `pg_ctl stop -m immediate` sends.
    injection.note = f"503 within {_time_outage_responses(testbed, MAX_RESPONSE_SECONDS):.2f} s"
    testbed.keep_flowing(testbed.plan.lease / 4)
    testbed.postgres.start()


def freeze_postgres(testbed, injection):
    injection.in_flight = testbed.sends_in_flight()
    with testbed.postgres.process.frozen():
        first = _time_outage_responses(testbed, MAX_FROZEN_RESPONSE_SECONDS)
        testbed.keep_flowing(1)
        later = _time_outage_responses(testbed, MAX_RESPONSE_SECONDS)
    injection.note = f"503 within {first:.1f} s, then within {later:.2f} s"


def _time_outage_responses(testbed, limit):
    """Return the slowest response time of the API and the probes while the database is down."""
    client, seconds = testbed.install.client, []
    for ask, status in (
        (partial(testbed.tenants[0].post, "events", {"type": "refused"}), 503),
        (partial(client.get, "/readyz"), 503),
        (partial(client.get, "/healthz"), 200),
    ):
        began = time.monotonic()
        ask().expect(status)
        seconds.append(time.monotonic() - began)
    assert max(seconds) < limit, f"without its database, the API took {max(seconds):.1f} s"
    return max(seconds)


def send_bad_responses(answers, testbed, injection):
    script = answers * BAD_RESPONSES_OF_EACH_KIND
    testbed.random.shuffle(script)
    testbed.receiver.script(*script)
    testbed.wait(
        lambda: not testbed.receiver.has_scripted_responses(), "the bad responses to be sent"
    )
    injection.in_flight = len(script)


@dataclass(frozen=True)
class Fault:
    name: str
    inject: Callable
    # Whether it can happen between a receiver's 200 and our commit, and so cause a duplicate.
    may_duplicate: bool = False
    # Whether the short run has it too.
    short: bool = True


RECEIVERS = [
    Fault(
        "receivers hang, reset, drip headers",
        partial(send_bad_responses, [HANG, RESET, DRIP_HEAD]),
        True,
    ),
    Fault("receivers drip a body, never end one", partial(send_bad_responses, [DRIP, ENDLESS])),
]
PRODUCTION = [
    Fault("kill -9 a worker", kill_sender, True, short=False),
    Fault("kill -9 a worker, with two beats", run_two_beats, True),
    Fault("kill -9 web", kill_web),
    Fault("kill -9 beat", kill_beat),
    Fault("kill -9 every process, and Redis", kill_everything, True, short=False),
    Fault("SIGTERM a worker", stop_sender),
    Fault("freeze a worker past its lease", freeze_worker, True),
    Fault("restart Redis", restart_redis),
    Fault("flush Redis", flush_redis),
    Fault("freeze Redis", freeze_redis),
    Fault("leave Redis down", leave_redis_down),
    Fault("restart PostgreSQL, immediate mode", crash_postgres, True),
    Fault("freeze PostgreSQL", freeze_postgres, True, short=False),
    *RECEIVERS,
]
EMBEDDED = [
    Fault("kill -9", kill_sender, True),
    Fault("kill -9", kill_sender, True, short=False),
    Fault("SIGTERM", stop_sender),
    Fault("freeze past the lease", freeze_everything, True),
    *RECEIVERS,
]
