"""Keeps several copies of a service running, each in a process of its own."""

import argparse
import gc
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess
from socket import socket

from celery.utils.sysinfo import cpu_budget  # type: ignore[attr-defined]
from django.db import connections

from config.runtime import process

logger = logging.getLogger(__name__)
# Also the pause before a restart, so that a child which cannot start does not spin.
POLL_SECONDS = 0.25


def add_processes_option(parser: argparse.ArgumentParser) -> None:
    def count(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be at least 1")
        return int(text)

    cores = cpu_budget(use_cgroup_quota=True).count
    parser.add_argument("--processes", type=count, default=cores, help="Default: one per core.")


def supervise(
    make_service: Callable[[int], process.Service], count: int, sockets: Sequence[socket] = ()
) -> None:
    """Run `make_service(index)` in `count` child processes, and replace any child that exits.

    A socket listens while any process has it open. Only child `index` and the running supervisor
    keep `sockets[index]`, so that a stopping install refuses connections instead of queueing them.
    """
    supervisor_pid = os.getpid()

    def run_child(index: int) -> None:
        for other_socket in [*sockets[:index], *sockets[index + 1 :]]:
            other_socket.close()
        process.run(make_service(index), is_orphaned=lambda: os.getppid() != supervisor_pid)

    signals = process.catch_stop_signals()
    # Children share what is loaded by now, but must not share a connection.
    connections.close_all()
    gc.freeze()
    children = [_fork(run_child, index) for index in range(count)]
    while not signals:
        for index, child in enumerate(children):
            if not child.is_alive():
                logger.error("Process %s ended with %s; replacing it", child.pid, child.exitcode)
                children[index] = _fork(run_child, index)
        time.sleep(POLL_SECONDS)
    for listener in sockets:
        listener.close()
    for child in children:
        child.terminate()
    for child in children:
        child.join()


def _fork(run_child: Callable[[int], None], index: int) -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=run_child, args=[index])
    # Block signals until the child has its own handlers, or an early stop would be lost.
    signal.pthread_sigmask(signal.SIG_BLOCK, process.STOP_SIGNALS)
    child.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, process.STOP_SIGNALS)
    return child
