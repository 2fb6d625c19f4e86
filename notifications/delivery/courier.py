"""The drain of one channel: claim, send with many in flight, record as results come.

Only the task's thread touches the database. The sender's loop hands outcomes back through a
deque, and wakes this thread.
"""

import threading
import time
from collections import deque
from datetime import timedelta
from itertools import groupby
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from channels_app.sender import sender
from notifications import doorbell
from notifications.delivery.claim import Claim, claim
from notifications.delivery.jobs import Batch
from notifications.delivery.prepare import prepared
from notifications.delivery.record import record
from notifications.delivery.relay import Relay
from notifications.delivery.results import Result
from notifications.delivery.room import Pace, Room
from notifications.drains import Drain
from notifications.shutdown import stopping
from notifications.sql import deliveries, dialect
from notifications.sql.deliveries import Claimed

# A first result waits this long for company, so that results are written in batches.
GATHER_SECONDS = 0.01
# A lane that is due but gave nothing is locked or limited elsewhere; look again after this.
BUSY_SECONDS = 0.02
# Stay for a row that is due this soon. Beat rings for later ones.
STAY_SECONDS = 2.0
LONGEST_SLEEP = 0.25
FULL_BATCH = 100


class Courier(Drain):
    def __init__(self, channel: str) -> None:
        super().__init__(doorbell.deliver_queue(channel))
        self.channel = channel
        # Claimed and not yet recorded.
        self.held: dict[tuple[UUID, int | None], Claimed] = {}
        self.finished: deque[Result] = deque()
        self.all_finished = threading.Event()
        self.renewed_at = 0.0
        self.relays: list[Relay] = []
        self.pace = Pace()
        self.crowding: frozenset[int] = frozenset()

    def turn(self) -> bool:
        try:
            self._record()
            wait = None if stopping.is_set() else self._claim()
            if not self.held and (wait is None or wait > STAY_SECONDS):
                return False
            self._sleep(wait)
        except (OperationalError, InterfaceError):
            self._wind_down()
            raise
        except Exception:
            # What could not be recorded would fail again; its leases will run out instead.
            self.held.clear()
            raise
        return True

    def _claim(self) -> float | None:
        """Start what can start; answer the seconds until there may be more."""
        room = Room(self.held.values(), self.pace)
        if room.rows < FULL_BATCH:
            doorbell.recruit(self.queue)
        if not self.held:
            self.renewed_at = time.monotonic()
        taken = claim(self.channel, room, self.crowding)
        self.crowding = taken.crowding
        if not taken.turns:
            return None if taken.wait is None else max(taken.wait, BUSY_SECONDS)
        rows = [row for turn in taken.turns for row in turn.rows]
        self.held |= {(row.id, row.claim): row for row in rows}
        if len(rows) >= FULL_BATCH or self.pace.is_busy:
            doorbell.recruit(self.queue)
        self._start(taken)
        return 0 if any(turn.divert_to for turn in taken.turns) else taken.wait

    def _start(self, taken: Claim) -> None:
        try:
            ready = list(prepared(Batch.of(taken)))
            by_turn = groupby(ready, lambda each: each[0].turn)
            relays = [Relay(list(some), self._finish) for _, some in by_turn]
        except BaseException:
            for turn in taken.turns:
                self.finished.extend(
                    Result(row, turn.lane.version, turn).put_back() for row in turn.rows
                )
            raise
        if sends := [send for relay in relays for send in relay.start()]:
            sender().submit(sends)
        self.relays += relays
        # Claiming is quicker than sending. Rows claimed beyond that would only queue in memory.
        if len(sends) >= FULL_BATCH:
            sender().keep_pace(LONGEST_SLEEP)

    def _finish(self, result: Result) -> None:
        self.finished.append(result)
        if len(self.finished) >= len(self.held):
            self.all_finished.set()
        # A send that freed no slot can wait for one that does, so that fewer batches are written.
        if (result.row.holds_slot or not result.outcome) and not self.wake.is_set():
            self.wake.set()

    def _sleep(self, wait: float | None) -> None:
        """Until there are results, a ring comes, or `wait` has passed."""
        until = time.monotonic() + (STAY_SECONDS if wait is None else wait)
        while (left := until - time.monotonic()) > 0:
            self._attend()
            woken = self.wake.wait(min(left, LONGEST_SLEEP))
            if woken or self.finished or (stopping.is_set() and not self.held):
                break
        self._attend()
        self.all_finished.clear()
        if 0 < len(self.finished) < len(self.held) and not (wait is not None and wait <= 0):
            self.all_finished.wait(GATHER_SECONDS)

    def _record(self) -> None:
        results = [self.finished.popleft() for _ in range(len(self.finished))]
        if not results:
            return
        try:
            with dialect.working() as now:
                record(results, now)
        except (OperationalError, InterfaceError):
            self.finished.extend(results)
            raise
        for result in results:
            self.held.pop((result.row.id, result.row.claim), None)
        self.pace.note((r.row.lane_id, r.outcome.seconds) for r in results if r.outcome)

    def _attend(self) -> None:
        """Put back what could not start in time, and renew the leases of the rest."""
        self.relays = [relay for relay in self.relays if relay.waiting]
        for relay in self.relays:
            relay.expire()
        lease = settings.TIDINGS_LEASE_SECONDS
        if self.held and time.monotonic() - self.renewed_at > lease / 3:
            with dialect.working() as now:
                ours = deliveries.lock_claimed(self.held.values())
                deliveries.renew(list(ours), now + timedelta(seconds=lease))
            self.renewed_at = time.monotonic()

    def _wind_down(self) -> None:
        """After a database error, record what is in flight before the task retries.

        The retry may run in another process, which would have to send these again.
        """
        deadline = (
            time.monotonic()
            + 2 * settings.TIDINGS_MAX_PROVIDER_SECONDS
            + settings.TIDINGS_LEASE_SECONDS
        )
        connection.close()
        while self.held and time.monotonic() < deadline:
            try:
                self._record()
                self._attend()
            except (OperationalError, InterfaceError):
                connection.close()
            time.sleep(LONGEST_SLEEP if self.held else 0)
