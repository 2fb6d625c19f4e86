"""What the parts share."""

import time
from collections.abc import Callable
from functools import partial

from benchmarks.bench import Bench
from benchmarks.compare import RATE
from benchmarks.report import Figure, Row, Target
from benchmarks.traffic import BATCH, encode, port_of
from benchmarks.wire import load
from tests.harness import TenantClient, wait_until

CONNECTIONS = 32
WARM_UP = 20


def rate_row(
    bench: Bench, name: str, seconds: Callable[[int], float], small: int = 500, large: int = 5000
) -> Row:
    """The large input must go at nearly the small one's rate."""
    sizes = bench.size(small), bench.size(large)
    seconds(min(WARM_UP, sizes[0]))
    taken = bench.in_turns(*(partial(seconds, size) for size in sizes))
    return compared(name, sizes, taken)


def compared(name: str, sizes: tuple[int, int], taken: list[list[float]]) -> Row:
    small, large = (
        Figure(f"{size:,}", [size / each for each in runs], RATE)
        for size, runs in zip(sizes, taken, strict=True)
    )
    return Row(name, large, Target("at least", 0.8), small)


def timed(work: Callable[[], object]) -> float:
    started = time.monotonic()
    work()
    return time.monotonic() - started


def until(started: float, condition: Callable[[], object]) -> float:
    wait_until(condition, 300, interval=0.05)
    return time.monotonic() - started


def has_none(tenant: TenantClient, *lists: str) -> bool:
    return not any(tenant.get(f"{path}&limit=1").expect(200)["results"] for path in lists)


def is_settled(tenant: TenantClient) -> bool:
    """In the order that work moves, so that none slips between two questions."""
    open_ones = (f"deliveries?status={status}" for status in ("pending", "sending"))
    return has_none(tenant, "events?status=received", *open_ones)


def in_batches(tenant: TenantClient, events: list[dict[str, object]]) -> float:
    batches = (events[start : start + BATCH] for start in range(0, len(events), BATCH))
    return load.post(
        port_of(tenant), [encode(tenant, "events/batch", {"events": b}) for b in batches], 4
    )
