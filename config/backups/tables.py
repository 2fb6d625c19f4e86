"""Streams tables from SQLite into PostgreSQL, as they are stored.

PostgreSQL reads SQLite's spelling of ids, times, booleans and JSON, so no value passes through
a model: nothing is decrypted, respelled or given a new `auto_now` time.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import psycopg
from django.db.models import Model

from config.backups import Refused

# libpq keeps whatever the server has yet to read, so only the end of a COPY bounds memory.
BATCH_BYTES = 4 * 1024 * 1024

Row = tuple[Any, ...]


def copy(model: type[Model], source: sqlite3.Connection, target: psycopg.Connection[Any]) -> int:
    """Answers how many rows that was."""
    table, key = model._meta.db_table, model._meta.pk
    fields = [key, *(field for field in model._meta.local_concrete_fields if field is not key)]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    statement = f'COPY "{table}" ({columns}) FROM STDIN'
    count = 0
    with closing(source.execute(f'SELECT {columns} FROM "{table}"')) as rows:
        for batch in _batches(rows):
            _write(target, table, statement, batch)
            count += len(batch)
    # From the highest id ever given, not the highest left: links and lanes outlive their rows.
    for (last,) in source.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", [table]):
        advance = "SELECT setval(pg_get_serial_sequence(%s, %s), %s, false)"
        target.execute(advance, [table, key.column, last + 1])
    return count


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += 32 * len(row) + sum([len(v) for v in row if isinstance(v, (str, bytes))])
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _write(target: psycopg.Connection[Any], table: str, statement: str, rows: list[Row]) -> None:
    """SQLite enforces no length or type. Halving a refused batch finds the row to name."""
    try:
        with target.transaction(), target.cursor().copy(statement) as stream:
            for row in rows:
                stream.write_row(row)
        return
    except psycopg.DataError as error:
        if len(rows) == 1:
            why = error.diag.message_primary or error
            raise Refused(f"PostgreSQL cannot hold row {rows[0][0]} of {table}: {why}") from None
    _write(target, table, statement, rows[: len(rows) // 2])
    _write(target, table, statement, rows[len(rows) // 2 :])
