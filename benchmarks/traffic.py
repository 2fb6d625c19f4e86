"""Posts numbered events for a tenant, and times their arrival at a receiver."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any
from urllib.parse import urlsplit

from benchmarks.network import load
from benchmarks.network.arrivals import ArrivalTracker
from tests.harness import TenantClient

BATCH_SIZE = 500
WARM_UP_COUNT = 200
# Each process loads a tenant on first use, and one request reaches only some of the processes.
WARM_UP_ROUNDS = 3
# Time to record the last results, so that one run's work does not slow the next.
SETTLE_SECONDS = 0.3


def make_event(number: int, **options: Any) -> dict[str, Any]:
    data = {
        "number": number,
        "total": 129.5,
        "currency": "EUR",
        "customer": {"name": "Ada Lovelace", "city": "London"},
        "items": [{"sku": "KETTLE-2", "quantity": 1}, {"sku": "MUG-11", "quantity": 4}],
    }
    return {"type": "order.shipped", "source": "shop", "data": data, **options}


def port_of(tenant: TenantClient) -> int:
    return urlsplit(tenant.url).port or 80


def encode(tenant: TenantClient, path: str, data: Any) -> bytes:
    return load.encode(port_of(tenant), tenant.prefix + path, tenant.api_key, data)


@dataclass(frozen=True)
class Traffic:
    """Requests of `batch` events each, from the tenants in round robin."""

    tenants: Sequence[TenantClient]
    tracker: ArrivalTracker
    batch: int = BATCH_SIZE
    # Waits for the system's background work, so that it does not slow the other system's run.
    wait_until_idle: Callable[[], None] = lambda: None

    def requests(self, numbers: range, **options: Any) -> list[bytes]:
        events = [make_event(number, **options) for number in numbers]
        return [
            encode(tenant, "events", events[start])
            if self.batch == 1
            else encode(tenant, "events/batch", {"events": events[start : start + self.batch]})
            for start, tenant in zip(range(0, len(events), self.batch), cycle(self.tenants))
        ]

    def post(self, numbers: range, **options: Any) -> float:
        """Post the events, and return the time at which the first request was sent."""
        connections = 32 if self.batch < 100 else 4
        return load.post(port_of(self.tenants[0]), self.requests(numbers, **options), connections)

    def send_and_time(self, count: int) -> float:
        """Send `count` events, and return the seconds from the first POST to the last arrival."""
        numbers = self.tracker.reserve(count)
        started = self.post(numbers)
        elapsed = self.tracker.wait_for(numbers) - started
        time.sleep(SETTLE_SECONDS)
        self.wait_until_idle()
        return elapsed

    def rate(self, count: int) -> float:
        return count / self.send_and_time(count)

    def warm_up(self) -> "Traffic":
        """Send small requests, so that every process and every tenant gets some."""
        small = Traffic(self.tenants, self.tracker, min(self.batch, 10))
        small.send_and_time(max(WARM_UP_COUNT, small.batch * len(self.tenants) * WARM_UP_ROUNDS))
        return self

    def latencies_ms(
        self,
        count: int,
        gap_seconds: float,
        should_continue: Callable[[], bool] = lambda: True,
        wait_for_backlog: Callable[[], object] = lambda: None,
        **options: Any,
    ) -> list[float]:
        """Post single events `gap_seconds` apart, and return each one's latency to the receiver.

        `wait_for_backlog` waits for the events queued before them, so that none counts as lost.
        """
        numbers = self.tracker.reserve(count)
        requests = Traffic(self.tenants, self.tracker, 1).requests(numbers, **options)
        sent = load.post_at_intervals(
            port_of(self.tenants[0]), requests, gap_seconds, should_continue
        )
        wait_for_backlog()
        self.tracker.wait_for(numbers[: len(sent)])
        return [
            (self.tracker.arrivals[n] - at) * 1000 for n, at in zip(numbers, sent, strict=False)
        ]
