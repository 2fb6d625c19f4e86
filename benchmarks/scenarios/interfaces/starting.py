"""From a command to the moment that its process does its work."""

import time
from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.interfaces.timing import timed, until
from tests.harness import Install, Postgres
from tests.harness.rpc import RpcClient

BEATING = "SELECT 1 FROM notifications_heartbeat WHERE role = %s"


def embedded() -> dict[str, float]:
    with Install(None, migrated=False) as install:
        first = timed(install.start)
        install.stop()
        return {"Embedded, first start": first, "Embedded, restart": timed(install.start)}


def production(postgres: Postgres) -> dict[str, float]:
    """One process at a time. A worker or beat has started when it has written its heartbeat."""

    def beating(role: str) -> float:
        started = time.monotonic()
        install.spawn(role)
        return until(started, lambda: postgres.execute(BEATING, [role], install.database))

    def answer_grpc() -> None:
        install.spawn("grpc")
        with RpcClient(install):
            pass

    with Install(postgres, migrated=False) as install:
        return {
            "release, on an empty database": timed(lambda: install.manage("release", check=True)),
            "web": timed(lambda: install.wait_until_ready(install.spawn("web"))),
            "grpc": timed(answer_grpc),
            "worker": beating("worker"),
            "beat": beating("beat"),
        }


def rows(bench: Bench) -> Iterator[Row]:
    runs = [embedded() | production(bench.postgres) for _ in range(bench.runs)]
    for name in runs[0]:
        figure = Figure("ready after", [run[name] for run in runs], "s")
        yield Row(f"Start-up: {name}", figure, Target("under", 10))
