"""Numbered events on their way from a tenant to a receiver."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any
from urllib.parse import urlsplit

from benchmarks.wire import load
from benchmarks.wire.ledger import Ledger
from tests.harness import TenantClient

BATCH = 500
WARM_UP = 200
# Each process loads a tenant when it first meets it, and a request reaches only some of them.
WARM_UP_ROUNDS = 3
# Lets the last results be recorded, so that one run's tail is not in the next one's time.
SETTLE_SECONDS = 0.3


def event(number: int, **options: Any) -> dict[str, Any]:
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
    """Requests of `batch` events each, from the tenants in turn."""

    tenants: Sequence[TenantClient]
    ledger: Ledger
    batch: int = BATCH
    # Waits for the system's work to be over, so that none of it falls in the other side's run.
    settle: Callable[[], None] = lambda: None

    def requests(self, numbers: range, **options: Any) -> list[bytes]:
        events = [event(number, **options) for number in numbers]
        return [
            encode(tenant, "events", events[start])
            if self.batch == 1
            else encode(tenant, "events/batch", {"events": events[start : start + self.batch]})
            for start, tenant in zip(range(0, len(events), self.batch), cycle(self.tenants))
        ]

    def post(self, numbers: range, **options: Any) -> float:
        """Return when the first request was sent."""
        connections = 32 if self.batch < 100 else 4
        return load.post(port_of(self.tenants[0]), self.requests(numbers, **options), connections)

    def seconds(self, count: int) -> float:
        """From the first POST to the last arrival."""
        numbers = self.ledger.issue(count)
        started = self.post(numbers)
        taken = self.ledger.wait_for(numbers) - started
        time.sleep(SETTLE_SECONDS)
        self.settle()
        return taken

    def rate(self, count: int) -> float:
        return count / self.seconds(count)

    def warm_up(self) -> "Traffic":
        """Small requests, so that every process and every tenant gets some."""
        small = Traffic(self.tenants, self.ledger, min(self.batch, 10))
        small.seconds(max(WARM_UP, small.batch * len(self.tenants) * WARM_UP_ROUNDS))
        return self

    def delays(
        self,
        count: int,
        gap: float,
        go_on: Callable[[], bool] = lambda: True,
        ahead: Callable[[], object] = lambda: None,
        **options: Any,
    ) -> list[float]:
        """Post lone events `gap` seconds apart; return each one's milliseconds to the receiver.

        `ahead` waits for whatever they may be queued behind, so that they are not taken for lost.
        """
        numbers = self.ledger.issue(count)
        requests = Traffic(self.tenants, self.ledger, 1).requests(numbers, **options)
        sent = load.trickle(port_of(self.tenants[0]), requests, gap, go_on)
        ahead()
        self.ledger.wait_for(numbers[: len(sent)])
        return [(self.ledger.arrivals[n] - at) * 1000 for n, at in zip(numbers, sent, strict=False)]
