"""How much a process may claim."""

from collections import Counter
from collections.abc import Iterable, Mapping

from notifications.sql.deliveries import Claimed

# What one process holds of one channel at a time.
MOST_HELD = 4000
MOST_BYTES = 128 * 1024 * 1024
# Rows of smaller events are limited only in number.
LARGE_BYTES = 64 * 1024
# A slot is given as many rows as it should start within this time.
AHEAD_SECONDS = 0.05
MOST_AHEAD = 40


class Room:
    """What a process can still take of one channel.

    A tenant never holds more than it leaves free, so one whose provider hangs leaves room.
    """

    def __init__(
        self, held: Iterable[Claimed] = (), pace: Mapping[str, float] | None = None
    ) -> None:
        # By lane: the seconds that its sends have lately taken.
        self._pace = pace or {}
        self.rows, self.bytes = MOST_HELD, MOST_BYTES
        self._rows_of: Counter[int] = Counter()
        self._bytes_of: Counter[int] = Counter()
        for row in held:
            self.take(row)

    def rows_for(self, tenant_id: int) -> int:
        return (self.rows - self._rows_of[tenant_id] + 1) // 2

    def rows_per_slot(self, lane_key: str) -> int:
        seconds = self._pace.get(lane_key, AHEAD_SECONDS)
        return max(int(AHEAD_SECONDS / max(seconds, AHEAD_SECONDS / MOST_AHEAD)), 1)

    def fits(self, row: Claimed) -> bool:
        has_bytes = row.size <= LARGE_BYTES or self._bytes_of[row.tenant_id] < self.bytes
        return has_bytes and self._rows_of[row.tenant_id] < self.rows

    def take(self, row: Claimed) -> None:
        self.rows -= 1
        self._rows_of[row.tenant_id] += 1
        if row.size > LARGE_BYTES:
            self.bytes -= row.size
            self._bytes_of[row.tenant_id] += row.size
