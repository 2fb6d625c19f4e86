"""Webhooks, in batches of 500, compared with the baseline."""

from collections.abc import Iterator

from benchmarks.compare import compare_with_baseline
from benchmarks.context import Context
from benchmarks.report import Row


def run(bench: Context) -> Iterator[Row]:
    yield compare_with_baseline(bench, "Batches of 500", 12, counts=(20_000, 2_000), batch=500)
