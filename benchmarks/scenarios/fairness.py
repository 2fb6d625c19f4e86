"""The p99 delay of a quiet tenant and of urgent events behind a backlog, against the baseline."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.compare import webhook_traffic
from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Baseline, Tidings
from benchmarks.traffic import Traffic

BACKLOG = 50_000
PROBES, GAP_SECONDS = 200, 0.02
MAX_REFILLS = 20


def build_backlog(busy: Traffic, backlog: int, **options: Any) -> range:
    """Post until `backlog` events are waiting. Some are delivered while the rest are posted."""
    tracker, first = busy.tracker, busy.tracker.total
    for _ in range(MAX_REFILLS):
        missing = backlog - tracker.outstanding
        if missing <= 0:
            return range(first, tracker.total)
        busy.post(tracker.reserve(missing + backlog // 50), **options)
    raise RuntimeError(f"Sending keeps up with intake, so {backlog:,} never queue up.")


def p99_latency(
    busy: Traffic, probe: Traffic, backlog: int, priorities: tuple[str, str] = ("normal", "normal")
) -> float:
    queued = build_backlog(busy, backlog, priority=priorities[0])
    latencies_ms = probe.latencies_ms(
        PROBES,
        GAP_SECONDS,
        lambda: busy.tracker.outstanding > backlog / 2,
        lambda: busy.tracker.wait_for(queued),
        priority=priorities[1],
    )
    return sorted(latencies_ms)[math.ceil(len(latencies_ms) * 0.99) - 1]


def measure_tidings(bench: Context, backlog: int) -> list[list[float]]:
    if not bench.with_tidings:
        return [[], []]
    with (
        Tidings(bench.postgres) as tidings,
        webhook_traffic(tidings) as busy,
        webhook_traffic(tidings) as quiet,
    ):
        return bench.interleave(
            partial(p99_latency, busy, quiet, backlog),
            partial(p99_latency, busy, busy, backlog, ("bulk", "urgent")),
        )


def measure_baseline(bench: Context, backlog: int) -> list[float]:
    if not bench.with_peer:
        return []
    with (
        Baseline(bench.postgres) as system,
        webhook_traffic(system) as busy,
        webhook_traffic(system) as quiet,
    ):
        return bench.interleave(partial(p99_latency, busy, quiet, backlog))[0]


def run(bench: Context) -> Iterator[Row]:
    backlog = bench.scaled(BACKLOG)
    quiet, urgent = measure_tidings(bench, backlog)
    baseline = Figure(f"baseline behind {backlog:,}", measure_baseline(bench, backlog), "ms")
    note = (
        f"Up to {PROBES} events {GAP_SECONDS} s apart, while over half of the backlog waits."
        " The baseline has one queue, so one figure serves for both rows."
    )
    for name, samples in ("A quiet tenant's p99", quiet), ("Urgent behind own bulk, p99", urgent):
        figure = Figure(f"Tidings behind {backlog:,}", samples, "ms")
        yield Row(name, figure, Target("at most", 1 / 50), baseline, note=note)
