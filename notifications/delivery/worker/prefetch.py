"""Sends a lane's claimed messages, one at a time in each slot.

For a fast provider, a claim prefetches several rows for each slot. A slot's first row is recorded
last, because recording it frees the slot.
"""

import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from channels_app.messages import Message
from channels_app.retry import RetryPolicy
from channels_app.transport.sender import Outcome, Send
from notifications.delivery.worker.results import Result, put_back, with_outcome

# A prefetched row that has not started by then is put back, so that it waits for no slow send.
MAX_WAIT_SECONDS = 0.2

Prepared = tuple[Result, Message | None]


class PrefetchQueue:
    """After `start`, this runs on the sender's loop. Only `expire` is called from elsewhere."""

    def __init__(self, prepared: Sequence[Prepared], finish: Callable[[Result], None]) -> None:
        self.slot_holders = [each for each in prepared if each[0].row.holds_slot]
        self.waiting = deque(each for each in prepared if not each[0].row.holds_slot)
        self.deadline = time.monotonic() + MAX_WAIT_SECONDS
        self.finish = finish

    def start(self) -> list[Send]:
        """Return the first send of each slot."""
        sends = (
            self._send(None, result, message) if message else self._next_send(result)
            for result, message in self.slot_holders
        )
        return [send for send in sends if send]

    def expire(self) -> None:
        if time.monotonic() > self.deadline:
            self._next_send(None)

    def _send(self, slot_holder: Result | None, result: Result, message: Message) -> Send:
        assert result.target
        return result.target.account, message, partial(self._on_outcome, slot_holder, result)

    def _on_outcome(
        self, slot_holder: Result | None, sent: Result, outcome: Outcome
    ) -> Send | None:
        policy = sent.config.retry if sent.config else RetryPolicy()
        result = with_outcome(sent, outcome, policy, random.random())
        if slot_holder:
            self.finish(result)
        if outcome.error and result.is_lane_failure:
            self.deadline = 0
        return self._next_send(slot_holder or result)

    def _next_send(self, slot_holder: Result | None) -> Send | None:
        """Return the slot's next send. If there is none, finish the row that holds the slot."""
        while True:
            try:
                result, message = self.waiting.popleft()
            except IndexError:
                if slot_holder:
                    self.finish(slot_holder)
                return None
            if message and slot_holder and time.monotonic() <= self.deadline:
                return self._send(slot_holder, result, message)
            self.finish(replace(result, decision=put_back(result.row)) if message else result)
