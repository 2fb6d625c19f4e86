"""The faults. Each strikes, notes on its blow what it hit, and returns when its cause is gone.

It may return a function, which is called once the install has recovered.
"""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import redis

from tests.fakes.http import DRIP, DRIP_HEAD, ENDLESS, HANG, RESET

BAD_ANSWERS_OF_EACH_KIND = 5
# For an answer. A silent database is given a second, and then three to take a connection.
QUICK_SECONDS, SILENT_SECONDS = 3, 8
RECONNECT_SECONDS = 8
LOCKING_A_LANE = """SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE client_port = ANY(%s) AND state = 'idle in transaction' AND backend_xid IS NOT NULL
    AND relation = 'notifications_lane'::regclass AND mode = 'RowExclusiveLock'"""


def kill_sender(stage, blow):
    stage.build_backlog()
    with stage.caught_sending() as (process, blow.hit):
        process.kill()
    stage.start(process.name)


def stop_sender(stage, blow):
    stage.build_backlog()
    with stage.caught_sending() as (process, blow.hit):
        process.popen.terminate()
    assert process.popen.wait(60) == 0, f"{process.name} did not stop cleanly"
    stage.start(process.name)


def freeze_worker(stage, blow):
    """At the worst moment: with sends in flight, and a lane locked in an open transaction."""

    def locks_a_lane(ports):
        return stage.postgres.execute(LOCKING_A_LANE, [list(ports)], stage.install.database)

    with stage.caught_sending(locks_a_lane) as (_, blow.hit):
        began = time.monotonic()
        stage.recover()
        blow.note = f"the other worker had caught up after {time.monotonic() - began:.1f} s"


def freeze_everything(stage, blow):
    stage.build_backlog()
    with stage.caught_sending() as (_, blow.hit):
        stage.keep_flowing(stage.plan.lease + 1)


def kill_web(stage, blow):
    (web,), producers = stage.running("web"), stage.producers
    before = producers.unanswered

    def kill_if_busy():
        if not producers.waiting:
            return False
        with web.frozen():
            time.sleep(0.05)  # For answers that are already on their way.
            if busy := bool(producers.waiting):
                web.kill()
        return busy

    stage.wait(kill_if_busy, "a request in flight", 0.001)
    stage.start("web")
    blow.hit = producers.unanswered - before


def kill_everything(stage, blow):
    names = [process.name for process in stage.install.processes if process.running]
    stage.build_backlog()
    with stage.caught_sending() as (_, blow.hit):
        stage.install.kill()
    stage.install.redis.restart()  # No ring survives either.
    for name in names:
        stage.start(name)


def kill_beat(stage, blow):
    (beat,) = stage.running("beat")
    blow.hit = stage.sends_in_flight()
    beat.kill()
    _start_beat(stage)


def run_two_beats(stage, blow):
    second = _start_beat(stage)
    # Both beats ask for the dead worker's leases to be recovered.
    kill_sender(stage, blow)
    return second.stop


def _start_beat(stage):
    def heartbeats():
        sql = "SELECT id FROM notifications_heartbeat WHERE role = 'beat'"
        return set(stage.postgres.execute(sql, database=stage.install.database))

    known, beat = heartbeats(), stage.start("beat")
    stage.wait(lambda: heartbeats() - known, "beat to start", 0.2)
    return beat


def restart_redis(stage, blow):
    blow.hit = stage.sends_in_flight()
    stage.install.redis.restart()


def flush_redis(stage, blow):
    with redis.Redis.from_url(stage.install.redis.url) as client:
        blow.hit = stage.sends_in_flight()
        client.flushall()


def leave_redis_down(stage, blow):
    blow.hit = stage.sends_in_flight()
    stage.install.redis.process.kill()
    blow.note = _without_redis(stage, stage.plan.outage)
    stage.install.redis.start()
    with redis.Redis.from_url(stage.install.redis.url) as client:
        began = time.monotonic()
        stage.wait(lambda: client.info("clients")["blocked_clients"], "a worker to reconnect")
    took = time.monotonic() - began
    assert took < RECONNECT_SECONDS, f"the workers took {took:.1f} s to reconnect"


def freeze_redis(stage, blow):
    blow.hit = stage.sends_in_flight()
    with stage.install.redis.process.frozen():
        blow.note = _without_redis(stage, min(stage.plan.outage, SILENT_SECONDS))


def _without_redis(stage, seconds):
    accepted = stage.keep_flowing(seconds)
    assert accepted, "no event was accepted without Redis"
    began = time.monotonic()
    assert stage.install.client.get("/readyz").expect(200)["status"] == "degraded"
    took = time.monotonic() - began
    assert took < QUICK_SECONDS, f"without Redis, /readyz took {took:.1f} s"
    return f"{accepted:,} events accepted in its {seconds:g} s"


def crash_postgres(stage, blow):
    stage.build_backlog()
    blow.hit = stage.sends_in_flight()
    stage.postgres.process.stop(signal.SIGQUIT)  # What `pg_ctl stop -m immediate` sends.
    blow.note = f"503 within {_refusal_seconds(stage, QUICK_SECONDS):.2f} s"
    stage.keep_flowing(stage.plan.lease / 4)
    stage.postgres.start()


def freeze_postgres(stage, blow):
    blow.hit = stage.sends_in_flight()
    with stage.postgres.process.frozen():
        first = _refusal_seconds(stage, SILENT_SECONDS)
        stage.keep_flowing(1)
        later = _refusal_seconds(stage, QUICK_SECONDS)
    blow.note = f"503 within {first:.1f} s, then within {later:.2f} s"


def _refusal_seconds(stage, limit):
    """The longest that the API and the probes took to say that the database is gone."""
    client, seconds = stage.install.client, []
    for ask, status in (
        (partial(stage.tenants[0].post, "events", {"type": "refused"}), 503),
        (partial(client.get, "/readyz"), 503),
        (partial(client.get, "/healthz"), 200),
    ):
        began = time.monotonic()
        ask().expect(status)
        seconds.append(time.monotonic() - began)
    assert max(seconds) < limit, f"without its database, the API took {max(seconds):.1f} s"
    return max(seconds)


def misbehave(answers, stage, blow):
    script = answers * BAD_ANSWERS_OF_EACH_KIND
    stage.random.shuffle(script)
    stage.receiver.script(*script)
    stage.wait(lambda: not stage.receiver.owes_misbehaviour(), "sends to answer badly")
    blow.hit = len(script)


@dataclass(frozen=True)
class Fault:
    name: str
    strike: Callable
    # Whether it can come between a receiver's yes and our commit.
    may_repeat: bool = False
    # Whether the short run has it too.
    short: bool = True


RECEIVERS = [
    Fault(
        "receivers hang, reset, drip headers", partial(misbehave, [HANG, RESET, DRIP_HEAD]), True
    ),
    Fault("receivers drip a body, never end one", partial(misbehave, [DRIP, ENDLESS])),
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
