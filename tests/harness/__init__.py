"""Runs Tidings and its servers as real processes, for acceptance tests and benchmarks."""

from tests.harness.client import Client, Reply, TenantClient
from tests.harness.install import Install
from tests.harness.processes import Process, free_port, wait_until
from tests.harness.servers import Postgres, Redis

__all__ = [
    "Client",
    "Install",
    "Postgres",
    "Process",
    "Redis",
    "Reply",
    "TenantClient",
    "free_port",
    "wait_until",
]
