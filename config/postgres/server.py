"""Whether a server has gone silent, as far as this process knows.

A frozen server's kernel still acknowledges every packet, so no TCP timeout notices it. What tells
it from a slow query is that it takes no new connection either.
"""

import threading
import time
from typing import Any

import psycopg
from psycopg.errors import ConnectionTimeout

SILENT = "The database server does not answer."
# A query that has waited this long makes us ask whether the server is still there.
DOUBT_SECONDS = 1.0


class Server:
    def __init__(self, params: dict[str, Any]) -> None:
        self._params = params
        self._lock = threading.Lock()
        self._asker: threading.Thread | None = None
        self._heard_at = 0.0
        self._timed_out = False

    @property
    def is_silent(self) -> bool:
        """Callers then fail at once; waiting in turn, they would queue without end."""
        # A forked child has no asker to say when it is over.
        return self._timed_out and self._is_asking()

    def doubt(self) -> None:
        if time.monotonic() - self._heard_at > DOUBT_SECONDS:
            self._start_asking(timed_out=False)

    def note_timeout(self) -> None:
        self._start_asking(timed_out=True)

    def _is_asking(self) -> bool:
        return self._asker is not None and self._asker.is_alive()

    def _start_asking(self, *, timed_out: bool) -> None:
        with self._lock:
            if self._is_asking():
                self._timed_out |= timed_out
            else:
                self._timed_out = timed_out
                self._asker = threading.Thread(target=self._ask, name="database", daemon=True)
                self._asker.start()

    def _ask(self) -> None:
        while not self._answers():
            self._timed_out = True
        self._heard_at = time.monotonic()

    def _answers(self) -> bool:
        try:
            psycopg.connect(**self._params).close()
        except psycopg.Error as error:
            # A refusal is an answer.
            return not isinstance(error, ConnectionTimeout)
        return True


_servers: dict[tuple[Any, ...], Server] = {}


def server_at(params: dict[str, Any]) -> Server:
    address = params.get("host"), params.get("port"), params.get("dbname")
    return _servers.setdefault(address, Server(params))
