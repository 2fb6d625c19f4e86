"""Webhooks, in batches of 500, to a receiver that takes 100 ms, beside the baseline."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_baseline
from benchmarks.report import Row
from benchmarks.systems import SLOW_RECEIVER


def run(bench: Bench) -> Iterator[Row]:
    yield against_baseline(
        bench,
        "A receiver that takes 100 ms",
        10,
        counts=(20_000, 2_000),
        batch=500,
        latency=0.1,
        tuning=SLOW_RECEIVER,
        # The default of 100 allows 1,000 a second at most.
        max_in_flight=1_000,
    )
