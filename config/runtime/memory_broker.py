"""The embedded broker: Kombu's in-memory transport, woken by a message instead of polling."""

import threading
from queue import Empty, Queue
from typing import Any

from kombu.transport import memory

from notifications.queue.shutdown import stopping

wake_up = threading.Event()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        wake_up.set()

    def _new_queue(self, queue: str, **_: Any) -> None:
        self._queue_for(queue)

    def _queue_for(self, queue: str) -> Any:
        # Atomic, unlike Kombu's: two threads that create a queue at once must get the same one.
        return self.queues.get(queue) or self.queues.setdefault(queue, Queue())


class Transport(memory.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        wake_up.clear()
        try:
            self.cycle.get(self._deliver)  # type: ignore[union-attr]
        except Empty:
            if stopping.is_set() or not wake_up.wait(timeout):
                raise TimeoutError from None
