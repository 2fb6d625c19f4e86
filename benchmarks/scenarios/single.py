"""Webhooks, one event a request, compared with the baseline."""

from collections.abc import Iterator

from benchmarks.compare import compare_with_baseline
from benchmarks.context import Context
from benchmarks.report import Row


def run(bench: Context) -> Iterator[Row]:
    yield compare_with_baseline(bench, "One event a request", 4, counts=(5_000, 1_500), batch=1)
