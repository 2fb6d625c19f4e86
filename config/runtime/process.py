"""Runs one process: its services run in threads, and the main thread handles signals."""

import gc
import logging
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from notifications.queue.shutdown import stopping

logger = logging.getLogger(__name__)
STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
MAX_SHUTDOWN_SECONDS = 45
POLL_SECONDS = 0.1
MAX_OPEN_FILES = 65_536


class Service(Protocol):
    def run(self) -> None:
        """Work until stopped."""

    def stop(self) -> None:
        """Ask `run` to finish what it has begun and return. Does not wait."""


def catch_stop_signals() -> list[int]:
    """Return a list that grows with each signal. A handler that took a lock could deadlock."""
    received: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda caught, _: received.append(caught))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    return received


def idle_under_honcho() -> bool:
    """Under honcho, wait for a stop signal and return True: it stops all processes if one exits."""
    if "HONCHO_PROCESS_NAME" not in os.environ:
        return False
    signals = catch_stop_signals()
    sys.stdout.flush()
    while not signals:
        time.sleep(0.25)
    return True


def run(*services: Service, is_orphaned: Callable[[], bool] = lambda: False) -> None:
    """Run until a stop signal comes. If one service ends by itself, stop the rest and fail."""
    signals = catch_stop_signals()
    _tune_process()
    threading.excepthook = _log_crash
    threads = [
        threading.Thread(target=service.run, name=type(service).__name__, daemon=True)
        for service in services
    ]
    for thread in threads:
        thread.start()
    ended: list[str] = []
    while not (signals or ended or is_orphaned()):
        time.sleep(POLL_SECONDS)
        ended = [thread.name for thread in threads if not thread.is_alive()]
    stopping.set()
    for service in services:
        service.stop()
    _join(threads)
    if ended:
        sys.exit(f"Tidings stopped because its {ended[0]} stopped.")


def _log_crash(crash: threading.ExceptHookArgs) -> None:
    """Log a thread's crash. Python's default report is not a log line, and quotes the exception."""
    name = crash.thread.name if crash.thread else "A thread"
    logger.error("%s crashed", name, exc_info=crash.exc_value)


def _join(threads: list[threading.Thread]) -> None:
    deadline = time.monotonic() + MAX_SHUTDOWN_SECONDS
    for thread in threads:
        thread.join(deadline - time.monotonic())
        if thread.is_alive():
            logger.error("%s did not stop within %d s", thread.name, MAX_SHUTDOWN_SECONDS)
            os._exit(1)  # A normal exit would wait for the stuck pool threads.


def _tune_process() -> None:
    # Every send in flight holds a socket, and the usual soft limit is 1,024 or less.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    # Objects created at start-up are never freed, so the garbage collector can skip them.
    gc.freeze()
