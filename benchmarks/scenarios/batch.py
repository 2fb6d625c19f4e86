"""Webhooks, in batches of 500, beside the baseline."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_baseline
from benchmarks.report import Row


def run(bench: Bench) -> Iterator[Row]:
    yield against_baseline(bench, "Batches of 500", 12, counts=(20_000, 2_000), batch=500)
