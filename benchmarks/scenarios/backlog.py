"""Ten times the backlog: the time to send it, and the worker's memory."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.compare import webhooks
from benchmarks.machine import watching_memory
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import Tidings

FLAT = 1.2


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    small = bench.size(5_000)
    large = small * 10
    peaks: dict[int, list[float]] = {small: [], large: []}

    def seconds(count: int) -> float:
        # New processes each time: memory that a large run took would stay for the next small one.
        with (
            Tidings(bench.postgres) as tidings,
            webhooks(tidings) as traffic,
            watching_memory(tidings.processes("worker")) as readings,
        ):
            taken = traffic.seconds(count)
        peaks[count].append(max(readings))
        return taken

    short, long = bench.in_turns(partial(seconds, small), partial(seconds, large))
    yield Row(
        "Time for ten times the backlog",
        Figure(f"{large:,} webhooks", long, "s"),
        Target("at most", 11),
        Figure(f"{small:,} webhooks", short, "s"),
    )
    yield Row(
        "Worker memory at ten times the backlog",
        Figure(f"peak with {large:,}", peaks[large], "MB"),
        Target("at most", FLAT),
        Figure(f"peak with {small:,}", peaks[small], "MB"),
        note=f"Proportional set size. Flat is taken to mean within {FLAT - 1:.0%}.",
    )
