import select
from typing import Any

from django.db.backends.postgresql import base

from config.postgres import keeper
from config.postgres.connection import Connection


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        return Connection.open(conn_params)

    def init_connection_state(self) -> None:
        super().init_connection_state()
        keeper.keep(self.connection)

    def is_usable(self) -> bool:
        """A server that ends an idle connection says so, which makes its socket readable.

        Django asks before each request's first query, where a `SELECT 1` costs a sixth of intake.
        """
        if self.connection is None or self.connection.closed or self.errors_occurred:
            return super().is_usable()
        waiting = select.poll()
        waiting.register(self.connection.fileno(), select.POLLIN)
        return not waiting.poll(0) or super().is_usable()
