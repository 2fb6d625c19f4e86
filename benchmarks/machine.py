"""Describes the hardware, and measures the CPU and memory that processes use."""

import os
import platform
import subprocess
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil

from tests.harness import Postgres

MB = 1024 * 1024


def describe(postgres: Postgres) -> dict[str, str]:
    [(version, fsync)] = postgres.execute(
        "SELECT split_part(version(), ' ', 2), current_setting('fsync')"
    )
    redis = subprocess.check_output(["redis-server", "--version"], text=True).split()[2]
    memory = psutil.virtual_memory().total / MB / 1024
    return {
        "hardware": f"{os.cpu_count()} {platform.machine()} cores, {memory:.1f} GB,"
        " shared with the servers, the load and the receivers",
        "software": f"{platform.system()} {platform.release()}, Python {platform.python_version()},"
        f" PostgreSQL {version} (fsync {fsync}), Redis {redis.removeprefix('v=')}",
        "busy before the start": f"{psutil.cpu_percent(0.5):.0f}% of all cores",
    }


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        # PostgreSQL's autovacuum workers come and go.
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2])
    return total


def memory_mb(processes: Iterable[psutil.Process]) -> float:
    """Return the proportional set size, which counts a shared page only once."""
    return sum(process.memory_full_info().pss for process in processes) / MB


@contextmanager
def sample_memory(processes: Sequence[psutil.Process]) -> Iterator[list[float]]:
    """Yield a list that gets a reading in megabytes every half second, and one at the end."""
    readings: list[float] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.5):
            readings.append(memory_mb(processes))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield readings
    finally:
        done.set()
        watcher.join()
    readings.append(memory_mb(processes))
