"""The memory of web, worker and beat together, under load."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.compare import DEFAULT_WEBHOOK_COUNT, webhook_traffic
from benchmarks.context import Context
from benchmarks.machine import MB, sample_memory
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    batched, single = bench.scaled(DEFAULT_WEBHOOK_COUNT), bench.scaled(1_000)
    peaks, resident = [], []
    with Tidings(bench.postgres) as tidings, webhook_traffic(tidings) as traffic:
        processes = tidings.processes("web", "worker", "beat")
        for _ in range(bench.runs):
            with sample_memory(processes) as readings:
                traffic.send_and_time(batched)
                replace(traffic, batch=1).send_and_time(single)
            peaks.append(max(readings))
            resident.append(sum(process.memory_info().rss for process in processes) / MB)
    yield Row(
        "Memory under load",
        Figure(f"peak proportional set size of {len(processes)} processes", peaks, "MB"),
        Target("under", 800),
        details=(Figure("resident sizes afterwards, shared pages repeated", resident, "MB"),),
        note=f"{batched:,} webhooks in batches, then {single:,} singly.",
    )
