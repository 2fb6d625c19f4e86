"""Detects a frozen PostgreSQL server: unlike a slow one, it accepts no new connection.

Its kernel still acknowledges every packet, so TCP keepalives and timeouts do not detect it.
"""

import threading
import time
from typing import Any

import psycopg
from psycopg.errors import ConnectionTimeout

# A query that has waited this long starts a probe. Also the shortest time between two probes.
PROBE_AFTER_SECONDS = 1.0


class ServerMonitor:
    def __init__(self, params: dict[str, Any]) -> None:
        self._params = params
        self._lock = threading.Lock()
        self._probe_thread: threading.Thread | None = None
        self._responded_at = 0.0
        self._timed_out = False

    @property
    def is_unresponsive(self) -> bool:
        """While true, callers fail at once. If each waited for a timeout, they would pile up."""
        # A forked child inherits the flag, but not the thread that would see the server recover.
        return self._timed_out and self._is_probing()

    def report_slow_query(self) -> None:
        if time.monotonic() - self._responded_at > PROBE_AFTER_SECONDS:
            self.start_probe(timed_out=False)

    def start_probe(self, *, timed_out: bool) -> None:
        with self._lock:
            if self._is_probing():
                self._timed_out |= timed_out
            else:
                self._timed_out = timed_out
                self._probe_thread = threading.Thread(target=self._probe, name="probe", daemon=True)
                self._probe_thread.start()

    def _is_probing(self) -> bool:
        return self._probe_thread is not None and self._probe_thread.is_alive()

    def _probe(self) -> None:
        while not self._server_responds():
            self._timed_out = True
        self._responded_at = time.monotonic()

    def _server_responds(self) -> bool:
        try:
            psycopg.connect(**self._params).close()
        except psycopg.Error as error:
            # A server that refuses the connection is not frozen.
            return not isinstance(error, ConnectionTimeout)
        return True


_monitors: dict[tuple[Any, ...], ServerMonitor] = {}


def monitor_for(params: dict[str, Any]) -> ServerMonitor:
    address = params.get("host"), params.get("port"), params.get("dbname")
    return _monitors.setdefault(address, ServerMonitor(params))
