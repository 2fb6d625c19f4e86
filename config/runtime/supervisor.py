"""Keeps several copies of a service running, each in a process of its own."""

import argparse
import gc
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from multiprocessing.process import BaseProcess
from socket import socket

from celery.utils.sysinfo import cpu_budget  # type: ignore[attr-defined]
from django.db import connections

from config.runtime import process

logger = logging.getLogger(__name__)
# Also the pause before a restart, so that a child which cannot start does not spin.
WATCH_SECONDS = 0.25


def add_processes_option(parser: argparse.ArgumentParser) -> None:
    def count(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be at least 1")
        return int(text)

    parser.add_argument(
        "--processes",
        type=count,
        default=cpu_budget(use_cgroup_quota=True).count,
        help="Default: one per core.",
    )


def supervise(
    make_service: Callable[[int], process.Service], count: int, sockets: Sequence[socket] = ()
) -> None:
    """`make_service` is given each child's number, which is also that of its socket.

    A socket listens while any process has it open. So that a stopping install refuses connections,
    and does not leave them waiting, only its child and the running supervisor keep it.
    """

    def start(index: int) -> process.Service:
        _close(each for number, each in enumerate(sockets) if number != index)
        return make_service(index)

    signals = process.catch_stop_signals()
    # Children share what is loaded by now, but must not share a connection.
    connections.close_all()
    gc.freeze()
    children = [_fork(partial(start, index)) for index in range(count)]
    while not signals:
        for index, child in enumerate(children):
            if not child.is_alive():
                logger.error("Process %s ended with %s; replacing it", child.pid, child.exitcode)
                children[index] = _fork(partial(start, index))
        time.sleep(WATCH_SECONDS)
    _close(sockets)
    for child in children:
        child.terminate()
    for child in children:
        child.join()


def _close(sockets: Iterable[socket]) -> None:
    for each in sockets:
        each.close()


def _fork(make_service: Callable[[], process.Service]) -> BaseProcess:
    supervisor = os.getpid()

    def serve() -> None:
        process.run(make_service(), abandoned=lambda: os.getppid() != supervisor)

    child = multiprocessing.get_context("fork").Process(target=serve)
    # Held back until the child has its own handlers, or an early stop would be lost.
    signal.pthread_sigmask(signal.SIG_BLOCK, process.STOP_SIGNALS)
    child.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, process.STOP_SIGNALS)
    return child
