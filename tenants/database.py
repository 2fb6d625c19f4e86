"""Runs the hot path's hand-written SQL, on Django's connection and in its transactions."""

from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections

# SQLite raises an error for a very long LIKE pattern. No searched value is longer than this.
MAX_SEARCH_LENGTH = 1024


def execute(sql: str, params: Any, *, prepare: bool = False) -> tuple[list[Any], int]:
    """Run a statement, and return its rows and its row count.

    `prepare` caches the plan, so use it only where the plan does not depend on a table's size.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        with database.cursor() as cursor:
            cursor.execute(sql, params)
            return cursor.fetchall() if cursor.description else [], cursor.rowcount
    database.close_if_health_check_failed()
    database.ensure_connection()
    database.validate_no_broken_transaction()
    # Django's cursor is slower: it quotes parameters and parses times in Python.
    with database.wrap_database_errors:
        cursor = psycopg.Cursor(database.connection)
        cursor.execute(sql.encode(), params, prepare=prepare, binary=True)
        return cursor.fetchall() if cursor.rownumber is not None else [], cursor.rowcount
