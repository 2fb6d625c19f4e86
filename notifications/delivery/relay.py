"""One turn's messages, sent through the slots that it has claimed of `max_in_flight`.

A provider that answers in a millisecond would leave its slots idle while the database is asked
for more, so its turn has several rows for each slot. The turn's first rows stand for the slots:
each is recorded, which frees its slot, only when that slot has nothing more to send.
"""

import random
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from channels_app.messages import Message
from channels_app.retry import RetryPolicy
from channels_app.sender import Outcome, Send
from notifications.delivery.results import Result, after_send

# A row that has not started by then is put back, so that none waits for a slow send.
START_SECONDS = 0.2

Ready = tuple[Result, Message | None]


class Relay:
    """After `start`, it runs on the sender's loop; only `expire` is called from elsewhere."""

    def __init__(self, ready: Sequence[Ready], finish: Callable[[Result], None]) -> None:
        self.firsts = [each for each in ready if each[0].row.holds_slot]
        self.waiting = deque(each for each in ready if not each[0].row.holds_slot)
        self.deadline = time.monotonic() + START_SECONDS
        self.finish = finish

    def start(self) -> list[Send]:
        sends = (self._send(first[0], *first) or self._next(first[0]) for first in self.firsts)
        return [send for send in sends if send]

    def expire(self) -> None:
        if time.monotonic() > self.deadline:
            self._next(None)

    def _send(self, slot: Result, result: Result, message: Message | None) -> Send | None:
        if message and result.account:
            return result.account, message, partial(self._sent, slot, result)
        return None

    def _sent(self, slot: Result, result: Result, outcome: Outcome) -> Send | None:
        policy = result.config.retry if result.config else RetryPolicy()
        after_send(result, outcome, policy, random.random())
        if result is not slot:
            self.finish(result)
        if result.blames_config:
            self.deadline = 0
        return self._next(slot)

    def _next(self, slot: Result | None) -> Send | None:
        while True:
            try:
                result, message = self.waiting.popleft()
            except IndexError:
                if slot:
                    self.finish(slot)
                return None
            if message and slot and time.monotonic() <= self.deadline:
                return self._send(slot, result, message)
            self.finish(result.put_back() if message else result)
