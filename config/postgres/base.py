import select

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def is_usable(self) -> bool:
        """A server that ends an idle connection says so, which makes its socket readable.

        Django asks before each request's first query, where a `SELECT 1` costs a sixth of intake.
        """
        if self.connection is None or self.connection.closed or self.errors_occurred:
            return super().is_usable()
        waiting = select.poll()
        waiting.register(self.connection.fileno(), select.POLLIN)
        return not waiting.poll(0) or super().is_usable()
