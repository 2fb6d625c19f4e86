"""A semaphore that is fair between groups. It is used from one event loop, so it has no lock."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class NoSlot(Exception):
    """No slot became free in time."""


class Slots:
    """The last `reserved` slots go only to groups that have none. A slot that becomes free goes
    to the group that has the fewest, and round robin among equals.
    """

    def __init__(self, *, total: int, per_group: int, reserved: int) -> None:
        self._free, self._per_group, self._reserved = total, per_group, reserved
        self._held: Counter[str] = Counter()
        # The groups are in round-robin order.
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    @asynccontextmanager
    async def hold(self, group: str, max_wait_seconds: float) -> AsyncIterator[None]:
        granted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(group, deque()).append(granted)
        self._grant()
        try:
            if not granted.done():
                await asyncio.wait([granted], timeout=max_wait_seconds)
            if not granted.done():
                raise NoSlot
            yield
        finally:
            if granted.done():
                self._release(group)
            else:
                self._waiting[group].remove(granted)
                if not self._waiting[group]:
                    del self._waiting[group]

    def _release(self, group: str) -> None:
        self._free += 1
        self._held -= Counter([group])
        self._grant()

    def _grant(self) -> None:
        while self._free and self._waiting:
            group = min(self._waiting, key=self._held.__getitem__)
            held = self._held[group]
            if held >= self._per_group or (held and self._free <= self._reserved):
                return
            waiters = self._waiting.pop(group)
            waiters.popleft().set_result(None)
            self._free -= 1
            self._held[group] += 1
            if waiters:
                self._waiting[group] = waiters
