"""A drain is a task that works one queue until it is empty. A process runs one for each queue."""

import threading

# A slow render blocks the drain, so its tenant is paused for the render's time times this.
SLOW_TENANT_PAUSE_FACTOR = 4

# The drains that are running in this process, by queue.
_running: dict[str, "Drain"] = {}
_lock = threading.RLock()


class Drain:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.has_new_work = False
        self.woken = threading.Event()

    def run(self) -> None:
        """Drain the queue. If this process is already doing so, have that drain look again."""
        with _lock:
            if wake_if_running(self.queue):
                return
            _running[self.queue] = self
        try:
            while self._iterate():
                pass
        except BaseException:
            with _lock:
                del _running[self.queue]
            raise

    def _iterate(self) -> bool:
        # Cleared first, so that a wake-up which comes during this iteration is not lost.
        self.has_new_work = False
        self.woken.clear()
        has_more = self.run_once()
        with _lock:
            if has_more or self.has_new_work:
                return True
            del _running[self.queue]
            return False

    def run_once(self) -> bool:
        """Do one batch of work, and return whether there may be more."""
        raise NotImplementedError


def wake_if_running(queue: str) -> bool:
    """Have this process's drain look for work again. Returns False if none is running."""
    with _lock:
        if drain := _running.get(queue):
            drain.has_new_work = True
            drain.woken.set()
    return drain is not None
