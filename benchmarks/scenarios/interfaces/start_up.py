"""Start-up time: from a command until its process is ready to work."""

import time
from collections.abc import Iterator

from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.interfaces.timing import seconds_until, time_call
from tests.harness import Install, Postgres
from tests.harness.rpc import RpcClient

HEARTBEAT_SQL = "SELECT 1 FROM notifications_heartbeat WHERE role = %s"


def time_embedded() -> dict[str, float]:
    with Install(None, migrated=False) as install:
        first = time_call(install.start)
        install.stop()
        return {"Embedded, first start": first, "Embedded, restart": time_call(install.start)}


def time_production(postgres: Postgres) -> dict[str, float]:
    """Start one process at a time. A worker or beat is ready when it has written a heartbeat."""

    def time_to_heartbeat(role: str) -> float:
        started = time.monotonic()
        install.spawn(role)
        return seconds_until(
            started, lambda: postgres.execute(HEARTBEAT_SQL, [role], install.database)
        )

    def start_grpc() -> None:
        install.spawn("grpc")
        with RpcClient(install):
            pass

    with Install(postgres, migrated=False) as install:
        return {
            "release, on an empty database": time_call(
                lambda: install.manage("release", check=True)
            ),
            "web": time_call(lambda: install.wait_until_ready(install.spawn("web"))),
            "grpc": time_call(start_grpc),
            "worker": time_to_heartbeat("worker"),
            "beat": time_to_heartbeat("beat"),
        }


def rows(bench: Context) -> Iterator[Row]:
    runs = [time_embedded() | time_production(bench.postgres) for _ in range(bench.runs)]
    for name in runs[0]:
        figure = Figure("ready after", [run[name] for run in runs], "s")
        yield Row(f"Start-up: {name}", figure, Target("under", 10))
