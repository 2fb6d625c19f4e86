"""The CPU that an idle install uses."""

import time
from collections.abc import Iterator

from benchmarks.compare import webhook_traffic
from benchmarks.context import Context
from benchmarks.machine import cpu_seconds
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings

UNIT = "% of a core"


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    seconds = max(2, 8 * bench.scale)
    own: list[float] = []
    servers: list[float] = []
    with Tidings(bench.postgres) as tidings, webhook_traffic(tidings):
        time.sleep(1)
        for _ in range(bench.runs):
            groups = (tidings.processes("web", "worker", "beat"), tidings.server_processes())
            before = [cpu_seconds(group) for group in groups]
            time.sleep(seconds)
            for samples, group, earlier in zip((own, servers), groups, before, strict=True):
                samples.append((cpu_seconds(group) - earlier) / seconds * 100)
    yield Row(
        "Idle CPU",
        Figure("web, worker and beat", own, UNIT),
        Target("under", 3),
        details=(Figure("PostgreSQL and Redis besides", servers, UNIT),),
        note=f"Over {seconds:g} s a run, after the warm-up's webhooks.",
    )
