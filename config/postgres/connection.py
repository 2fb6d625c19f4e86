"""A connection that fails with OperationalError whenever a new one would be the cure."""

import time
from contextlib import suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg import errors, generators
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus

from config.postgres.server import DOUBT_SECONDS, SILENT, Server, server_at

T = TypeVar("T")
# psycopg takes these for the program's own mistakes. The second comes from a demoted primary.
LOST = (errors.IdleInTransactionSessionTimeout, errors.ReadOnlySqlTransaction)
IN_TRANSACTION = (TransactionStatus.INTRANS, TransactionStatus.INERROR)


class _Silence(Exception):
    pass


class Connection(psycopg.Connection[Any]):
    server: Server

    @classmethod
    def open(cls, params: dict[str, Any]) -> Self:
        server = server_at(params)
        if server.is_silent:
            raise psycopg.OperationalError(SILENT)
        try:
            connection = cls.connect(**params)
        except errors.ConnectionTimeout:
            server.note_timeout()
            raise
        connection.server = server
        return connection

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        try:
            return super().wait(self._watched(gen), *args, **kwargs)
        except (_Silence, *LOST) as error:
            self.pgconn.finish()
            raise psycopg.OperationalError(str(error)) from error

    def _watched(self, gen: PQGen[T]) -> PQGen[T]:
        """psycopg resumes this ten times a second, with nothing ready, until the answer comes."""
        began = time.monotonic()
        try:
            wanted = next(gen)
            while True:
                if not (ready := (yield wanted)):
                    if self.server.is_silent:
                        raise _Silence(SILENT)
                    if time.monotonic() - began > DOUBT_SECONDS:
                        self.server.doubt()
                wanted = gen.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result

    def show_life(self) -> None:
        """From any thread: restart the server's clock on an open transaction."""
        if not self.lock.acquire(blocking=False):
            return
        try:
            # The owner finds out for itself if the connection is gone.
            with suppress(psycopg.Error):
                if self.pgconn.transaction_status in IN_TRANSACTION:
                    # An empty query takes no snapshot, and a failed transaction accepts it too.
                    self.pgconn.send_query(b"")
                    self.wait(generators.execute(self.pgconn))
        finally:
            self.lock.release()

    def close(self) -> None:
        with self.lock:  # Not under the feet of `show_life`.
            super().close()
