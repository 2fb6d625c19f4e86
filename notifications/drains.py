"""A drain works one queue until it is empty. A process runs at most one for each queue."""

import threading

# The drains that are running in this process, by queue.
_running: dict[str, "Drain"] = {}
_lock = threading.Lock()


class Drain:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.rung = False
        self.wake = threading.Event()

    def run(self) -> None:
        """Drain the queue; or, if that is already under way here, have it look again."""
        with _lock:
            if _nudge(self.queue):
                return
            _running[self.queue] = self
        try:
            while self._goes_on():
                pass
        except BaseException:
            with _lock:
                del _running[self.queue]
            raise

    def _goes_on(self) -> bool:
        # Cleared before looking, so that a ring which comes during the look is not lost.
        self.rung = False
        self.wake.clear()
        more = self.turn()
        with _lock:
            if more or self.rung:
                return True
            del _running[self.queue]
            return False

    def turn(self) -> bool:
        """Do some work; answer whether there may be more."""
        raise NotImplementedError


def nudge(queue: str) -> bool:
    """Have this process's drain look again; False if none is running."""
    with _lock:
        return _nudge(queue)


def _nudge(queue: str) -> bool:
    if drain := _running.get(queue):
        drain.rung = True
        drain.wake.set()
    return drain is not None
