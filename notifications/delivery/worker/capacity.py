"""Limits how many rows one worker process claims, by its memory, its CPU and each lane's speed."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import ceil
from statistics import median

from notifications.sql.deliveries import ClaimedDelivery

# For one channel in one process.
MAX_CLAIMED_ROWS = 4000
MAX_CLAIMED_BYTES = 128 * 1024 * 1024
# Only rows of events larger than this count towards MAX_CLAIMED_BYTES.
LARGE_EVENT_BYTES = 64 * 1024
# A slot prefetches as many rows as it should start within this time.
PREFETCH_SECONDS = 0.05
MAX_PREFETCH_ROWS = 100
# A process is busy if it uses more than this share of one core.
BUSY_CPU_SHARE = 0.4


class LatencyTracker:
    """Tracks how long each lane's sends take, and whether this process is short of CPU."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._was_busy = False
        self._measured_at = time.monotonic(), time.process_time()

    def add(self, sends: Iterable[tuple[str, float]]) -> None:
        """Update each lane's moving average from (lane key, seconds) pairs."""
        by_lane = defaultdict(list)
        for lane_key, seconds in sends:
            by_lane[lane_key].append(seconds)
        # The median, because the slowest sends mostly waited for this process's other threads.
        for lane_key, samples in by_lane.items():
            latest, decay = median(samples), 0.9 ** len(samples)
            average = self.seconds.get(lane_key, latest)
            self.seconds[lane_key] = decay * average + (1 - decay) * latest

    @property
    def is_busy(self) -> bool:
        wall, cpu = time.monotonic(), time.process_time()
        if (elapsed := wall - self._measured_at[0]) > 0.25:
            self._was_busy = cpu - self._measured_at[1] > BUSY_CPU_SHARE * elapsed
            self._measured_at = wall, cpu
        return self._was_busy


class WorkerCapacity:
    """How much more of one channel this process can claim.

    A tenant never takes more than it leaves free, so one whose provider hangs cannot fill a worker.
    """

    def __init__(
        self, claimed: Iterable[ClaimedDelivery] = (), latency: LatencyTracker | None = None
    ) -> None:
        self._latency = latency or LatencyTracker()
        self.free_rows, self.free_bytes = MAX_CLAIMED_ROWS, MAX_CLAIMED_BYTES
        self._lane_slots: Counter[str] = Counter()
        self._tenant_rows: Counter[int] = Counter()
        self._tenant_bytes: Counter[int] = Counter()
        for row in claimed:
            self.take(row)

    def rows_for(self, tenant_id: int) -> int:
        return (self.free_rows - self._tenant_rows[tenant_id] + 1) // 2

    def slots_and_prefetch(self, lane_key: str, max_in_flight: int) -> tuple[int, int]:
        """How many of a lane's slots one claim may take, and how many rows for each slot."""
        seconds = self._latency.seconds.get(lane_key, PREFETCH_SECONDS)
        rows_per_slot = int(PREFETCH_SECONDS / max(seconds, PREFETCH_SECONDS / MAX_PREFETCH_ROWS))
        if rows_per_slot <= 1:
            return max_in_flight, 1
        # With a fast provider our CPU is the limit, so a busy process leaves half to another.
        slots = ceil(max_in_flight / 2) if self._latency.is_busy else max_in_flight
        # Half for each claim, so that one claim sends while the other is recorded and replaced.
        return min(ceil(slots / 2), slots - self._lane_slots[lane_key]), rows_per_slot

    def fits(self, row: ClaimedDelivery) -> bool:
        is_small = row.size <= LARGE_EVENT_BYTES
        has_bytes = is_small or self._tenant_bytes[row.tenant_id] < self.free_bytes
        return has_bytes and self._tenant_rows[row.tenant_id] < self.free_rows

    def take(self, row: ClaimedDelivery) -> None:
        self.free_rows -= 1
        self._lane_slots[row.lane_id] += row.holds_slot
        self._tenant_rows[row.tenant_id] += 1
        if row.size > LARGE_EVENT_BYTES:
            self.free_bytes -= row.size
            self._tenant_bytes[row.tenant_id] += row.size
