"""Webhooks, in batches of 500, to a receiver that takes 100 ms, compared with the baseline."""

from collections.abc import Iterator

from benchmarks.compare import compare_with_baseline
from benchmarks.context import Context
from benchmarks.report import Row
from benchmarks.systems import SLOW_RECEIVER_TUNING


def run(bench: Context) -> Iterator[Row]:
    yield compare_with_baseline(
        bench,
        "A receiver that takes 100 ms",
        10,
        counts=(20_000, 2_000),
        batch=500,
        latency=0.1,
        tuning=SLOW_RECEIVER_TUNING,
        # The default of 100 allows 1,000 a second at most.
        max_in_flight=1_000,
    )
