"""A psycopg connection that raises OperationalError whenever the fix is to reconnect."""

import time
from contextlib import suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg import errors, generators
from psycopg.abc import PQGen
from psycopg.pq import TransactionStatus

from config.postgres.monitor import PROBE_AFTER_SECONDS, ServerMonitor, monitor_for

T = TypeVar("T")
# psycopg classes these as internal errors. The second comes from a primary that was demoted.
RECONNECT_ERRORS = (errors.IdleInTransactionSessionTimeout, errors.ReadOnlySqlTransaction)
IN_TRANSACTION = (TransactionStatus.INTRANS, TransactionStatus.INERROR)
UNRESPONSIVE_MESSAGE = "The database server does not respond."


class Connection(psycopg.Connection[Any]):
    monitor: ServerMonitor

    @classmethod
    def open(cls, params: dict[str, Any]) -> Self:
        monitor = monitor_for(params)
        if monitor.is_unresponsive:
            raise psycopg.OperationalError(UNRESPONSIVE_MESSAGE)
        try:
            connection = cls.connect(**params)
        except errors.ConnectionTimeout:
            monitor.start_probe(timed_out=True)
            raise
        connection.monitor = monitor
        return connection

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        try:
            return super().wait(self._abort_if_unresponsive(gen), *args, **kwargs)
        except RECONNECT_ERRORS as error:
            self.pgconn.finish()
            raise psycopg.OperationalError(str(error)) from error

    def _abort_if_unresponsive(self, gen: PQGen[T]) -> PQGen[T]:
        """Wrap a query's generator. psycopg resumes it ten times a second while it has no data."""
        started = time.monotonic()
        try:
            wait_for = next(gen)
            while True:
                if not (ready := (yield wait_for)):
                    if self.monitor.is_unresponsive:
                        self.pgconn.finish()
                        raise psycopg.OperationalError(UNRESPONSIVE_MESSAGE)
                    if time.monotonic() - started > PROBE_AFTER_SECONDS:
                        self.monitor.report_slow_query()
                wait_for = gen.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result

    def ping_transaction(self) -> None:
        """Restart the server's idle timer for an open transaction. Any thread may call this."""
        if not self.lock.acquire(blocking=False):
            return
        try:
            # If the connection is lost, the thread that uses it gets an error on its next query.
            with suppress(psycopg.Error):
                if self.pgconn.transaction_status in IN_TRANSACTION:
                    # An empty query takes no snapshot, and a failed transaction accepts it too.
                    self.pgconn.send_query(b"")
                    self.wait(generators.execute(self.pgconn))
        finally:
            self.lock.release()

    def close(self) -> None:
        with self.lock:  # Waits for a ping that is in progress.
            super().close()
