"""Tells workers that the database holds work for them.

A ring carries nothing, and losing one costs a second at most: beat rings for whatever is due.
Rings leave from a thread of their own, so a dead broker neither fails nor slows the caller.
"""

import logging
import os
import threading
import time
from functools import cache

from celery import current_app

from notifications import drains

logger = logging.getLogger(__name__)

ROUTE = "route"
EXPAND = "expand"
# After publishing, pause this long for each ring that was folded in. A lone event goes at once;
# a flood becomes ten messages a second, and so reaches the workers in batches.
PAUSE_PER_RING = 0.005
LONGEST_PAUSE = 0.1
RECRUIT_SECONDS = 0.5


def deliver_queue(channel: str) -> str:
    return f"deliver_{channel}"


class _Bell:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        # For each queue and task, whether a drain in this process is enough.
        self.waiting: dict[tuple[str, str], bool] = {}
        self.rings = 0
        self.recruited_at: dict[str, float] = {}
        threading.Thread(target=self._serve, name="doorbell", daemon=True).start()

    def ring(self, queue: str, task: str, *, local: bool) -> None:
        with self.changed:
            self.waiting[queue, task] = local and self.waiting.get((queue, task), True)
            self.rings += 1
            self.changed.notify()

    def _serve(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.waiting)
                waiting, rings = self.waiting, self.rings
                self.waiting, self.rings = {}, 0
            try:
                for (queue, task), local in waiting.items():
                    if not (local and drains.nudge(queue)):
                        current_app.send_task(task, queue=queue, retry=False, ignore_result=True)
            except Exception as error:
                logger.warning("The broker took no ring; beat will ring again: %s", error)
                time.sleep(1)
            time.sleep(min(rings * PAUSE_PER_RING, LONGEST_PAUSE))


@cache
def _bell(pid: int) -> _Bell:
    return _Bell()


def ring(queue: str, task: str = "") -> None:
    """A drain's task has the name of its queue."""
    _bell(os.getpid()).ring(queue, task or queue, local=True)


def recruit(queue: str) -> None:
    """Ask another process to help with a queue that this one is already draining."""
    bell, now = _bell(os.getpid()), time.monotonic()
    if now - bell.recruited_at.get(queue, 0) > RECRUIT_SECONDS:
        bell.recruited_at[queue] = now
        bell.ring(queue, queue, local=False)
