"""Wakes workers when the database holds work for them.

A wake-up is an empty Celery message. Losing one costs a second at most, because the `tick` task
looks for due work. A background thread publishes them, so a broker that is down neither fails
nor slows the caller.
"""

import logging
import os
import threading
import time
from functools import cache

from celery import current_app

from notifications.queue import drains

logger = logging.getLogger(__name__)

ROUTE = "route"
EXPAND = "expand"
# After publishing, the thread pauses this long for each wake-up that it merged. A single event
# goes at once. A flood becomes ten messages a second, so workers get its events in batches.
PAUSE_PER_WAKEUP_SECONDS = 0.005
MAX_PAUSE_SECONDS = 0.1
ANOTHER_PROCESS_INTERVAL_SECONDS = 0.5


def deliver_queue(channel: str) -> str:
    return f"deliver_{channel}"


class _Publisher:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        # For each queue and task, whether it is enough to wake a drain in this process.
        self.pending: dict[tuple[str, str], bool] = {}
        self.count = 0
        self.asked_others_at: dict[str, float] = {}
        threading.Thread(target=self._publish, name="wakeups", daemon=True).start()

    def add(self, queue: str, task: str, *, local: bool) -> None:
        with self.changed:
            self.pending[queue, task] = local and self.pending.get((queue, task), True)
            self.count += 1
            self.changed.notify()

    def _publish(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.pending)
                pending, count = self.pending, self.count
                self.pending, self.count = {}, 0
            try:
                for (queue, task), local in pending.items():
                    if not (local and drains.wake_if_running(queue)):
                        current_app.send_task(task, queue=queue, retry=False, ignore_result=True)
            except Exception as error:
                logger.warning("Could not publish a wake-up; beat will send another: %s", error)
                time.sleep(1)
            time.sleep(min(count * PAUSE_PER_WAKEUP_SECONDS, MAX_PAUSE_SECONDS))


@cache
def _publisher(pid: int) -> _Publisher:
    return _Publisher()


def wake_workers(queue: str, task: str = "") -> None:
    """Have a worker run `task`. The default is the queue's drain, which has the queue's name."""
    _publisher(os.getpid()).add(queue, task or queue, local=True)


def wake_another_process(queue: str) -> None:
    """Ask another process to help with a queue that this one is already draining."""
    publisher, now = _publisher(os.getpid()), time.monotonic()
    if now - publisher.asked_others_at.get(queue, 0) > ANOTHER_PROCESS_INTERVAL_SECONDS:
        publisher.asked_others_at[queue] = now
        publisher.add(queue, queue, local=False)
