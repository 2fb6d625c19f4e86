"""The delivery worker's main loop for one channel: claim, prepare, send, and record the results.

Only the Celery task's thread uses the database. Messages are sent on the sender's event loop,
which appends each result to a deque and wakes this thread.
"""

import threading
import time
from collections import deque
from datetime import timedelta
from itertools import groupby
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from channels_app.transport.sender import get_sender
from notifications.delivery.worker.capacity import LatencyTracker, WorkerCapacity
from notifications.delivery.worker.claim import Claim, claim_all_due
from notifications.delivery.worker.jobs import JobBatch
from notifications.delivery.worker.prefetch import PrefetchQueue
from notifications.delivery.worker.prepare import prepare
from notifications.delivery.worker.record import record
from notifications.delivery.worker.results import Result, put_back
from notifications.queue import wakeup
from notifications.queue.drains import Drain
from notifications.queue.shutdown import stopping
from notifications.sql import deliveries, dialect
from notifications.sql.deliveries import ClaimedDelivery

# After the first result, wait this long for more, so that they are recorded in one batch.
LINGER_SECONDS = 0.01
# A lane that is due but gave no rows is locked or limited by another process. Poll it this often.
POLL_SECONDS = 0.02
# The task keeps running for a delivery that is due this soon. Beat wakes it for later ones.
MAX_IDLE_SECONDS = 2.0
MAX_SLEEP_SECONDS = 0.25
LARGE_CLAIM_ROWS = 100


class DeliveryWorker(Drain):
    def __init__(self, channel: str) -> None:
        super().__init__(wakeup.deliver_queue(channel))
        self.channel = channel
        # Rows that are claimed and not yet recorded, by id and claim token.
        self.claimed: dict[tuple[UUID, int | None], ClaimedDelivery] = {}
        self.finished: deque[Result] = deque()
        self.all_finished = threading.Event()
        self.renewed_at = 0.0
        self.prefetch_queues: list[PrefetchQueue] = []
        self.latency = LatencyTracker()

    def run_once(self) -> bool:
        try:
            self._record()
            wait = None if stopping.is_set() else self._claim_and_send()
            if not self.claimed and (wait is None or wait > MAX_IDLE_SECONDS):
                return False
            self._sleep(wait)
        except (OperationalError, InterfaceError):
            self._record_after_outage()
            raise
        except Exception:
            # Nothing is left to record these rows, so let their leases expire.
            self.claimed.clear()
            raise
        return True

    def _claim_and_send(self) -> float | None:
        """Start every send that can start. Returns the seconds until there may be more."""
        capacity, waits = WorkerCapacity(self.claimed.values(), self.latency), []
        if capacity.free_rows < LARGE_CLAIM_ROWS:
            wakeup.wake_another_process(self.queue)
        if not self.claimed:
            self.renewed_at = time.monotonic()
        for claim in claim_all_due(self.channel, capacity):
            if claim.lane_batches:
                self._send(claim)
            if claim.wait is not None:
                waits.append(claim.wait if claim.lane_batches else max(claim.wait, POLL_SECONDS))
        return min(waits, default=None)

    def _send(self, claim: Claim) -> None:
        rows = [row for lane_batch in claim.lane_batches for row in lane_batch.rows]
        self.claimed |= {(row.id, row.claim): row for row in rows}
        if len(rows) >= LARGE_CLAIM_ROWS or self.latency.is_busy:
            wakeup.wake_another_process(self.queue)
        try:
            by_lane = groupby(list(prepare(JobBatch.load(claim))), lambda each: each[0].lane_batch)
            queues = [PrefetchQueue(list(prepared), self._finish) for _, prepared in by_lane]
        except BaseException:
            for batch in claim.lane_batches:
                self.finished.extend(
                    Result(row, batch.lane.version, put_back(row), batch) for row in batch.rows
                )
            raise
        if sends := [send for queue in queues for send in queue.start()]:
            get_sender().submit(sends)
        self.prefetch_queues += queues
        # Backpressure: claiming is faster than sending, and more rows would only wait in memory.
        if len(sends) >= LARGE_CLAIM_ROWS:
            get_sender().wait_for_loop(MAX_SLEEP_SECONDS)

    def _finish(self, result: Result) -> None:
        self.finished.append(result)
        if len(self.finished) >= len(self.claimed):
            self.all_finished.set()
        # A send that frees no slot is recorded with the next one that does, to save transactions.
        if (result.row.holds_slot or not result.outcome) and not self.woken.is_set():
            self.woken.set()

    def _sleep(self, wait: float | None) -> None:
        """Sleep until there are results, a wake-up comes, or `wait` seconds have passed."""
        until = time.monotonic() + (MAX_IDLE_SECONDS if wait is None else wait)
        while (left := until - time.monotonic()) > 0:
            self._maintain_claims()
            was_woken = self.woken.wait(min(left, MAX_SLEEP_SECONDS))
            if was_woken or self.finished or (stopping.is_set() and not self.claimed):
                break
        self._maintain_claims()
        self.all_finished.clear()
        if 0 < len(self.finished) < len(self.claimed) and (wait is None or wait > 0):
            self.all_finished.wait(LINGER_SECONDS)

    def _record(self) -> None:
        results = [self.finished.popleft() for _ in range(len(self.finished))]
        if not results:
            return
        try:
            record(results)
        except (OperationalError, InterfaceError):
            self.finished.extend(results)
            raise
        for result in results:
            self.claimed.pop((result.row.id, result.row.claim), None)
        self.latency.add((r.row.lane_id, r.outcome.seconds) for r in results if r.outcome)

    def _maintain_claims(self) -> None:
        """Put back prefetched rows that could not start in time, and renew the other leases."""
        self.prefetch_queues = [queue for queue in self.prefetch_queues if queue.waiting]
        for queue in self.prefetch_queues:
            queue.expire()
        lease = settings.TIDINGS_LEASE_SECONDS
        if self.claimed and time.monotonic() - self.renewed_at > lease / 3:
            with dialect.queue_transaction() as now:
                still_ours = deliveries.lock_claimed(self.claimed.values())
                deliveries.renew(list(still_ours), now + timedelta(seconds=lease))
            self.renewed_at = time.monotonic()

    def _record_after_outage(self) -> None:
        """After a database error, record the sends in flight before Celery retries the task.

        The retry may run in another process, which would have to send them again.
        """
        timeout = 2 * settings.TIDINGS_MAX_PROVIDER_SECONDS + settings.TIDINGS_LEASE_SECONDS
        deadline = time.monotonic() + timeout
        connection.close()
        while self.claimed and time.monotonic() < deadline:
            try:
                self._record()
                self._maintain_claims()
            except (OperationalError, InterfaceError):
                connection.close()
            time.sleep(MAX_SLEEP_SECONDS if self.claimed else 0)
