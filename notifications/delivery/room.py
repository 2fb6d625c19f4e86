"""How much a process may claim."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import ceil
from statistics import median

from notifications.sql.deliveries import Claimed

# What one process holds of one channel at a time.
MOST_HELD = 4000
MOST_BYTES = 128 * 1024 * 1024
# Rows of smaller events are limited only in number.
LARGE_BYTES = 64 * 1024
# A slot is given as many rows as it should start within this time.
AHEAD_SECONDS = 0.05
MOST_AHEAD = 100
# Of one core.
BUSY = 0.4


class Pace:
    """How quickly each lane's sends end, and whether this process is short of CPU."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._was_busy = False
        self._since = time.monotonic(), time.process_time()

    def note(self, sends: Iterable[tuple[str, float]]) -> None:
        by_lane = defaultdict(list)
        for lane_key, seconds in sends:
            by_lane[lane_key].append(seconds)
        # The median, since the slowest were mostly waiting for this process's other threads.
        for lane_key, taken in by_lane.items():
            usual, kept = median(taken), 0.9 ** len(taken)
            self.seconds[lane_key] = kept * self.seconds.get(lane_key, usual) + (1 - kept) * usual

    @property
    def is_busy(self) -> bool:
        wall, cpu = time.monotonic(), time.process_time()
        if wall - self._since[0] > 0.25:
            self._was_busy = cpu - self._since[1] > BUSY * (wall - self._since[0])
            self._since = wall, cpu
        return self._was_busy


class Room:
    """What a process can still take of one channel.

    A tenant never holds more than it leaves free, so one whose provider hangs leaves room.
    """

    def __init__(self, held: Iterable[Claimed] = (), pace: Pace | None = None) -> None:
        self._pace = pace or Pace()
        self._slots_in: Counter[str] = Counter()
        self.rows, self.bytes = MOST_HELD, MOST_BYTES
        self._rows_of: Counter[int] = Counter()
        self._bytes_of: Counter[int] = Counter()
        for row in held:
            self.take(row)

    def rows_for(self, tenant_id: int) -> int:
        return (self.rows - self._rows_of[tenant_id] + 1) // 2

    def share_of(self, lane_key: str, max_in_flight: int) -> tuple[int, int]:
        """How many of a lane's slots one claim may take, and how many rows for each."""
        seconds = self._pace.seconds.get(lane_key, AHEAD_SECONDS)
        each = int(AHEAD_SECONDS / max(seconds, AHEAD_SECONDS / MOST_AHEAD))
        if each <= 1:
            return max_in_flight, 1
        # Here the limit is our own CPU, so a busy process leaves half of the slots to another.
        ours = ceil(max_in_flight / 2) if self._pace.is_busy else max_in_flight
        # Two claims at a time, so that one sends while the other is recorded and renewed.
        return min(ceil(ours / 2), ours - self._slots_in[lane_key]), each

    def fits(self, row: Claimed) -> bool:
        has_bytes = row.size <= LARGE_BYTES or self._bytes_of[row.tenant_id] < self.bytes
        return has_bytes and self._rows_of[row.tenant_id] < self.rows

    def take(self, row: Claimed) -> None:
        self.rows -= 1
        self._slots_in[row.lane_id] += row.holds_slot
        self._rows_of[row.tenant_id] += 1
        if row.size > LARGE_BYTES:
            self.bytes -= row.size
            self._bytes_of[row.tenant_id] += row.size
