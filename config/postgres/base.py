"""Django's PostgreSQL backend, with a timeout on the transactions of a frozen process.

Such a process holds its locks, so the server must end it before other workers' leases expire.
A background thread pings open transactions, so that a process that is only busy keeps them.
"""

import os
import select
import threading
import time
from functools import cache
from typing import Any
from weakref import WeakSet

from django.conf import settings
from django.db.backends.postgresql import base

from config.postgres.connection import Connection

# Not in libpq's `options`, because PgBouncer rejects them there.
# tcp_user_timeout covers a process that stops reading in the middle of a large result.
SET_TIMEOUTS = """SELECT set_config('idle_in_transaction_session_timeout', %(ms)s, false),
    set_config('tcp_user_timeout', %(ms)s, false)"""


def _timeout_seconds() -> float:
    """Half a lease, because a lease is renewed when two thirds of it are left."""
    return max(float(settings.TIDINGS_LEASE_SECONDS) / 2, 1.0)


class _Keepalive:
    def __init__(self) -> None:
        self.connections: WeakSet[Connection] = WeakSet()
        self.lock = threading.Lock()
        threading.Thread(target=self._run, name="transactions", daemon=True).start()

    def _run(self) -> None:
        while True:
            time.sleep(min(_timeout_seconds() / 4, 1))
            self._ping_all()

    def _ping_all(self) -> None:
        with self.lock:
            connections = list(self.connections)
        for connection in connections:
            connection.ping_transaction()


@cache
def _keepalive_for(pid: int) -> _Keepalive:
    return _Keepalive()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        return Connection.open(conn_params)

    def init_connection_state(self) -> None:
        super().init_connection_state()
        self.connection.execute(SET_TIMEOUTS, {"ms": str(round(_timeout_seconds() * 1000))})
        keepalive = _keepalive_for(os.getpid())
        with keepalive.lock:
            keepalive.connections.add(self.connection)

    def is_usable(self) -> bool:
        """Run Django's `SELECT 1` only if the socket is readable, as it is once the server closes.

        Django calls this for every request, and the query would cost a sixth of intake's time.
        """
        if self.connection is None or self.connection.closed or self.errors_occurred:
            return super().is_usable()
        poller = select.poll()
        poller.register(self.connection.fileno(), select.POLLIN)
        return not poller.poll(0) or super().is_usable()
