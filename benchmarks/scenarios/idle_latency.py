"""One event on an idle system: the delay to the receiver, beside the baseline."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.bench import Bench
from benchmarks.compare import both_sides
from benchmarks.report import Figure, Row, Target
from benchmarks.traffic import Traffic

# Long enough for the last event's work to be over, and out of step with any one-second timer.
GAP = 0.23


def run(bench: Bench) -> Iterator[Row]:
    count = bench.size(20)

    def median_delay(traffic: Traffic) -> float:
        return median(traffic.delays(count, GAP))

    with both_sides(bench, batch=1) as sides:
        ours, theirs = bench.in_turns(*(partial(median_delay, s) if s else None for s in sides))
    yield Row(
        "Median delay when idle",
        Figure("Tidings", ours, "ms"),
        Target("at most", 2),
        Figure("baseline", theirs, "ms"),
        note=f"{count} events a run, {GAP} s apart.",
    )
