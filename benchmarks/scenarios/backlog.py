"""Ten times the backlog: the time to send it, and the worker's memory."""

from collections.abc import Iterator
from functools import partial

from benchmarks.compare import webhook_traffic
from benchmarks.context import Context
from benchmarks.machine import sample_memory
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings

MAX_MEMORY_RATIO = 1.2


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    small = bench.scaled(5_000)
    large = small * 10
    peaks: dict[int, list[float]] = {small: [], large: []}

    def seconds(count: int) -> float:
        # New processes each time: memory that a large run took would stay for the next small one.
        with (
            Tidings(bench.postgres) as tidings,
            webhook_traffic(tidings) as traffic,
            sample_memory(tidings.processes("worker")) as readings,
        ):
            elapsed = traffic.send_and_time(count)
        peaks[count].append(max(readings))
        return elapsed

    short, long = bench.interleave(partial(seconds, small), partial(seconds, large))
    yield Row(
        "Time for ten times the backlog",
        Figure(f"{large:,} webhooks", long, "s"),
        Target("at most", 11),
        Figure(f"{small:,} webhooks", short, "s"),
    )
    yield Row(
        "Worker memory at ten times the backlog",
        Figure(f"peak with {large:,}", peaks[large], "MB"),
        Target("at most", MAX_MEMORY_RATIO),
        Figure(f"peak with {small:,}", peaks[small], "MB"),
        note=f"Proportional set size. Memory counts as flat within {MAX_MEMORY_RATIO - 1:.0%}.",
    )
