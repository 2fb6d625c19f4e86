"""Helpers for the guard tests, which run on small installs."""

from contextlib import contextmanager

import psutil
import pytest

from tests.harness import wait_until
from tests.harness.processes import is_alive


def start_small(install, *others):
    """Start one process of each kind, so that a test knows which one did the work."""
    if not install.postgres:
        return install.start(grpc="grpc" in others)
    install.spawn("worker", "--processes", "1")
    for name in ("beat", *others):
        install.spawn(name)
    return install.wait_until_ready(install.spawn("web", "--processes", "1"))


def processes_of(install, *names):
    """The psutil processes of those that were started under these names; by default all."""
    started = [each for each in install.processes if not names or each.name in names]
    return [process for each in started for process in each.family()]


@contextmanager
def memory_cap(install, max_bytes):
    """Cap each process's memory. At the end, check that none hit the cap or was lost."""
    if not hasattr(psutil.Process, "rlimit"):
        pytest.skip("Only Linux can limit another process.")
    capped = processes_of(install)
    for process in capped:
        process.rlimit(psutil.RLIMIT_DATA, (max_bytes, max_bytes))
    yield
    assert "MemoryError" not in install.logs()
    assert all(map(is_alive, capped))


def ended(tenant, event_id):
    """Wait for the event's only delivery to end, and return it in full."""

    def rows():
        found = tenant.list(f"deliveries?event={event_id}")
        return [row for row in found if row["status"] not in ("pending", "sending")]

    (row,) = wait_until(rows)
    return tenant.get(f"deliveries/{row['id']}").expect(200)


def add_template(tenant, key, text):
    return tenant.post("templates", {"key": key, "content": {"en": {"text": text}}})
