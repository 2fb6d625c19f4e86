"""Streams tables from SQLite into PostgreSQL, as they are stored.

PostgreSQL parses SQLite's format of ids, times, booleans and JSON, so no value passes through
a model: nothing is decrypted, reformatted or given a new `auto_now` time.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import psycopg
from django.db.models import Model

from config.backups import DataCopyError

# libpq buffers all that the server has not read yet, so each batch is its own COPY to limit memory.
BATCH_SIZE_BYTES = 4 * 1024 * 1024

Row = tuple[Any, ...]


def copy_table(
    model: type[Model], source: sqlite3.Connection, target: psycopg.Connection[Any]
) -> int:
    """Copy one table, set its id sequence, and return the number of rows."""
    table, key = model._meta.db_table, model._meta.pk
    fields = [key, *(field for field in model._meta.local_concrete_fields if field is not key)]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    sql = f'COPY "{table}" ({columns}) FROM STDIN'
    count = 0
    with closing(source.execute(f'SELECT {columns} FROM "{table}"')) as rows:
        for batch in _batches(rows):
            _write_rows(target, table, sql, batch)
            count += len(batch)
    # Continue from the highest id ever used, because links and lanes may refer to deleted rows.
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
        if size >= BATCH_SIZE_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _write_rows(target: psycopg.Connection[Any], table: str, sql: str, rows: list[Row]) -> None:
    """Write a batch. If it fails, bisect it to find the row: SQLite checks no length or type."""
    try:
        with target.transaction(), target.cursor().copy(sql) as stream:
            for row in rows:
                stream.write_row(row)
        return
    except psycopg.DataError as error:
        if len(rows) == 1:
            reason = error.diag.message_primary or error
            message = f"PostgreSQL cannot hold row {rows[0][0]} of {table}: {reason}"
            raise DataCopyError(message) from None
    _write_rows(target, table, sql, rows[: len(rows) // 2])
    _write_rows(target, table, sql, rows[len(rows) // 2 :])
