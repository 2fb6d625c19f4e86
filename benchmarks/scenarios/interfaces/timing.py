"""Timing helpers that the interface benchmarks share."""

import time
from collections.abc import Callable
from functools import partial

from benchmarks.compare import RATE_UNIT
from benchmarks.context import Context
from benchmarks.network import load
from benchmarks.report import Figure, Row, Target
from benchmarks.traffic import BATCH_SIZE, encode, port_of
from tests.harness import TenantClient, wait_until

CONNECTIONS = 32
WARM_UP_COUNT = 20


def rate_row(
    bench: Context, name: str, seconds: Callable[[int], float], small: int = 500, large: int = 5000
) -> Row:
    """Compare the rates on a small and a large input, which must be nearly the same."""
    sizes = bench.scaled(small), bench.scaled(large)
    seconds(min(WARM_UP_COUNT, sizes[0]))
    times = bench.interleave(*(partial(seconds, size) for size in sizes))
    return compare_sizes(name, sizes, times)


def compare_sizes(name: str, sizes: tuple[int, int], times: list[list[float]]) -> Row:
    small, large = (
        Figure(f"{size:,}", [size / each for each in runs], RATE_UNIT)
        for size, runs in zip(sizes, times, strict=True)
    )
    return Row(name, large, Target("at least", 0.8), small)


def time_call(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def seconds_until(started: float, condition: Callable[[], object]) -> float:
    wait_until(condition, 300, interval=0.05)
    return time.monotonic() - started


def are_empty(tenant: TenantClient, *lists: str) -> bool:
    return not any(tenant.get(f"{path}&limit=1").expect(200)["results"] for path in lists)


def is_idle(tenant: TenantClient) -> bool:
    """Check the states in the order that work passes them, so that no row is missed."""
    open_ones = (f"deliveries?status={status}" for status in ("pending", "sending"))
    return are_empty(tenant, "events?status=received", *open_ones)


def post_in_batches(tenant: TenantClient, events: list[dict[str, object]]) -> float:
    batches = (events[start : start + BATCH_SIZE] for start in range(0, len(events), BATCH_SIZE))
    return load.post(
        port_of(tenant), [encode(tenant, "events/batch", {"events": b}) for b in batches], 4
    )
