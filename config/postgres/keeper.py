"""Frees the locks of a process that froze, or lost its machine, in the middle of a transaction.

Other workers wait behind its lanes, so the server must end it, and before their own leases run
out. A process that is only busy keeps its transactions: a thread speaks up for them.
"""

import os
import threading
import time
from functools import cache
from weakref import WeakSet

from django.conf import settings

from config.postgres.connection import Connection

# The second is for a process that stops reading in the middle of a long answer.
_SET = """SELECT set_config('idle_in_transaction_session_timeout', %(ms)s, false),
    set_config('tcp_user_timeout', %(ms)s, false)"""


def patience() -> float:
    """Leases are renewed with two thirds left."""
    return max(float(settings.TIDINGS_LEASE_SECONDS) / 2, 1.0)


class _Keeper:
    def __init__(self) -> None:
        self.connections: WeakSet[Connection] = WeakSet()
        self.lock = threading.Lock()
        threading.Thread(target=self._run, name="transactions", daemon=True).start()

    def _run(self) -> None:
        while True:
            time.sleep(min(patience() / 4, 1))
            self._speak_up()

    def _speak_up(self) -> None:
        with self.lock:
            connections = list(self.connections)
        for connection in connections:
            connection.show_life()


@cache
def _keeper(pid: int) -> _Keeper:
    return _Keeper()


def keep(connection: Connection) -> None:
    connection.execute(_SET, {"ms": str(round(patience() * 1000))})
    keeper = _keeper(os.getpid())
    with keeper.lock:
        keeper.connections.add(connection)
