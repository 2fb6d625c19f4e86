"""The memory of web, worker and beat together, under load."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench
from benchmarks.compare import NORMAL, webhooks
from benchmarks.machine import MB, watching_memory
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    batched, single = bench.size(NORMAL), bench.size(1_000)
    peaks, resident = [], []
    with Tidings(bench.postgres) as tidings, webhooks(tidings) as traffic:
        processes = tidings.processes("web", "worker", "beat")
        for _ in range(bench.runs):
            with watching_memory(processes) as readings:
                traffic.seconds(batched)
                replace(traffic, batch=1).seconds(single)
            peaks.append(max(readings))
            resident.append(sum(process.memory_info().rss for process in processes) / MB)
    yield Row(
        "Memory under load",
        Figure(f"peak proportional set size of {len(processes)} processes", peaks, "MB"),
        Target("under", 800),
        details=(Figure("resident sizes afterwards, shared pages repeated", resident, "MB"),),
        note=f"{batched:,} webhooks in batches, then {single:,} singly.",
    )
