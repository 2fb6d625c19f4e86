"""The p99 delay of a quiet tenant, and of urgent events, behind a backlog, beside the baseline."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.bench import Bench
from benchmarks.compare import webhooks
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Baseline, Tidings
from benchmarks.traffic import Traffic

BACKLOG = 50_000
PROBES, GAP = 200, 0.02
TOP_UPS = 20


def queue_up(busy: Traffic, backlog: int, **options: Any) -> range:
    """Post until this many are waiting, for some arrive while the rest are being posted."""
    ledger, first = busy.ledger, busy.ledger.issued
    for _ in range(TOP_UPS):
        short = backlog - ledger.outstanding
        if short <= 0:
            return range(first, ledger.issued)
        busy.post(ledger.issue(short + backlog // 50), **options)
    raise RuntimeError(f"Sending keeps up with intake, so {backlog:,} never queue up.")


def p99_behind(
    busy: Traffic, probe: Traffic, backlog: int, priorities: tuple[str, str] = ("normal", "normal")
) -> float:
    queued = queue_up(busy, backlog, priority=priorities[0])
    delays = probe.delays(
        PROBES,
        GAP,
        lambda: busy.ledger.outstanding > backlog / 2,
        lambda: busy.ledger.wait_for(queued),
        priority=priorities[1],
    )
    return sorted(delays)[math.ceil(len(delays) * 0.99) - 1]


def of_tidings(bench: Bench, backlog: int) -> list[list[float]]:
    if not bench.with_tidings:
        return [[], []]
    with Tidings(bench.postgres) as tidings, webhooks(tidings) as busy, webhooks(tidings) as quiet:
        return bench.in_turns(
            partial(p99_behind, busy, quiet, backlog),
            partial(p99_behind, busy, busy, backlog, ("bulk", "urgent")),
        )


def of_baseline(bench: Bench, backlog: int) -> list[float]:
    if not bench.with_peer:
        return []
    with Baseline(bench.postgres) as system, webhooks(system) as busy, webhooks(system) as quiet:
        return bench.in_turns(partial(p99_behind, busy, quiet, backlog))[0]


def run(bench: Bench) -> Iterator[Row]:
    backlog = bench.size(BACKLOG)
    quiet, urgent = of_tidings(bench, backlog)
    baseline = Figure(f"baseline behind {backlog:,}", of_baseline(bench, backlog), "ms")
    note = (
        f"Up to {PROBES} events {GAP} s apart, while over half of the backlog waits."
        " The baseline has one queue, so one figure serves for both rows."
    )
    for name, samples in ("A quiet tenant's p99", quiet), ("Urgent behind own bulk, p99", urgent):
        figure = Figure(f"Tidings behind {backlog:,}", samples, "ms")
        yield Row(name, figure, Target("at most", 1 / 50), baseline, note=note)
