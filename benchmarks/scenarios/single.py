"""Webhooks, one event a request, beside the baseline."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_baseline
from benchmarks.report import Row


def run(bench: Bench) -> Iterator[Row]:
    yield against_baseline(bench, "One event a request", 4, counts=(5_000, 1_500), batch=1)
