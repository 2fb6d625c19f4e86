"""One event on an idle system: the delay to the receiver, compared with the baseline."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.compare import traffic_for_both_systems
from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.traffic import Traffic

# Long enough to finish the previous event, and not aligned with any one-second timer.
GAP_SECONDS = 0.23


def run(bench: Context) -> Iterator[Row]:
    count = bench.scaled(20)

    def median_delay(traffic: Traffic) -> float:
        return median(traffic.latencies_ms(count, GAP_SECONDS))

    with traffic_for_both_systems(bench, batch=1) as sides:
        ours, theirs = bench.interleave(*(partial(median_delay, s) if s else None for s in sides))
    yield Row(
        "Median delay when idle",
        Figure("Tidings", ours, "ms"),
        Target("at most", 2),
        Figure("baseline", theirs, "ms"),
        note=f"{count} events a run, {GAP_SECONDS} s apart.",
    )
