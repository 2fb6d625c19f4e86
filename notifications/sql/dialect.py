"""Batched reads and writes of plain rows, on PostgreSQL and on SQLite.

Rows are msgspec Structs whose encoded field names are their columns. SQLite has one writer at a
time, so it needs no row locks.
"""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar, get_args
from uuid import UUID

import msgspec
from django.db import connection, transaction
from django.db.models import Model, QuerySet

from notifications.sql import batches
from tenants.database import execute

R = TypeVar("R", bound=msgspec.Struct)

POSTGRES = connection.vendor == "postgresql"
FOR_UPDATE = "FOR UPDATE" if POSTGRES else ""
SKIP_LOCKED = "FOR UPDATE SKIP LOCKED" if POSTGRES else ""
GREATEST = "GREATEST" if POSTGRES else "MAX"
LEAST = "LEAST" if POSTGRES else "MIN"

# This keeps a statement within both databases' limits on parameters.
MAX_BINARY_ROWS = 100
# The queue's tables change faster than their statistics. Without these settings the planner may
# read a whole backlog to find its first hundred rows.
_BEGIN = """SELECT clock_timestamp(), set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true)"""
# SQLite waits for its write lock by sleeping for longer and longer, which starves some threads.
_sqlite_write_lock = threading.RLock()


@contextmanager
def write_transaction(*, atomic: bool = True) -> Iterator[None]:
    """A transaction. Pass atomic=False for a single statement, to save two round trips."""
    if not POSTGRES:
        # Inside a transaction we hold SQLite's write lock, so waiting for ours could deadlock.
        lock = nullcontext() if connection.in_atomic_block else _sqlite_write_lock
        with lock, transaction.atomic():
            yield
    elif atomic:
        with transaction.atomic():
            yield
    else:
        yield


@contextmanager
def queue_transaction() -> Iterator[datetime]:
    """A write transaction in which PostgreSQL prefers index scans. Yields the database's time."""
    with write_transaction():
        yield run(_BEGIN, prepare=True)[0][0] if POSTGRES else datetime.now(UTC)


def skip_locked_of(alias: str) -> str:
    return f"FOR UPDATE OF {alias} SKIP LOCKED" if POSTGRES else ""


def in_list(column: str, parameter: str) -> str:
    """SQL for "`column` is in the list that `parameter` holds"."""
    if POSTGRES:
        return f"{column} = ANY(%({parameter})s)"
    return f"{column} IN (SELECT value FROM json_each(%({parameter})s))"


@cache
def columns(row: type[msgspec.Struct], alias: str = "") -> str:
    return ", ".join(f'{alias}"{name}"' for name in row.__struct_encode_fields__)


def run(sql: str, *, prepare: bool = False, **params: Any) -> list[Any]:
    """Run a statement. Prepare only one that uses one index, inside `queue_transaction`."""
    encode = _to_postgres if POSTGRES else _to_sqlite
    return execute(sql, {k: encode(v) for k, v in params.items()} or None, prepare=prepare)[0]


def fetch(row: type[R], sql: str, **params: Any) -> list[R]:
    found = run(sql, **params)
    if not POSTGRES:
        parsers = _sqlite_parsers(row)
        found = [
            [
                v if v is None or parse is None else parse(v)
                for parse, v in zip(parsers, values, strict=True)
            ]
            for values in found
        ]
    return [row(*values) for values in found]


def lock_rows(row: type[R], rows: QuerySet[Any], limit: int) -> list[R]:
    """Lock and read the first of the rows that no other transaction has locked."""
    found = rows.select_for_update(skip_locked=True).values_list(*row.__struct_fields__)
    return [row(*values) for values in found[:limit]]


def fetch_each(row: type[R], sql: str, quotas: dict[Any, int], **params: Any) -> list[R]:
    """Run a query once for each key, with `{key}` and `{quota}` filled in."""
    if not quotas:
        return []
    if not POSTGRES:
        sql = sql.format(key="%(key)s", quota="%(quota)s")
        return [r for k, n in quotas.items() for r in fetch(row, sql, key=k, quota=n, **params)]
    kind = "text" if isinstance(next(iter(quotas)), str) else "bigint"
    sql = f"""SELECT found.*
        FROM unnest(%(keys)s::{kind}[], %(quotas)s::int[]) AS asked(key, quota),
        LATERAL ({sql.format(key="asked.key", quota="asked.quota")}) found"""
    return fetch(row, sql, keys=list(quotas), quotas=list(quotas.values()), **params)


def fetch_named(
    row: type[R],
    table: str,
    column: str,
    names: Collection[tuple[int, str]],
    also: str = "",
    **params: Any,
) -> list[R]:
    """Fetch the rows with these (tenant id, name) pairs, by one index probe each.

    With a plain IN list, PostgreSQL reads all rows of a tenant that it estimates to be small.
    """
    if not names:
        return []
    where = f"WHERE tenant_id = asked.wanted_tenant AND {column} = asked.wanted_name {also}"
    if not POSTGRES:
        # CROSS JOIN fixes the order of the join. A row-value IN uses only an index's first column.
        sql = f"""SELECT {columns(row)} FROM (
            SELECT json_extract(value, '$[0]') AS wanted_tenant,
                json_extract(value, '$[1]') AS wanted_name
            FROM json_each(%(names)s)) AS asked CROSS JOIN {table} {where}"""
        return fetch(row, sql, names=list(names), **params)
    sql = f"""SELECT found.*
        FROM ROWS FROM (unnest(%(tenants)s::bigint[]), json_array_elements_text(%(names)s))
            AS asked(wanted_tenant, wanted_name),
        LATERAL (SELECT {columns(row)} FROM {table} {where} OFFSET 0) found"""
    tenants, texts = map(list, zip(*names, strict=True))
    return fetch(row, sql, tenants=tenants, names=msgspec.json.encode(texts).decode(), **params)


def insert(model: type[Model], rows: Sequence[msgspec.Struct], conflict: str = "") -> int:
    """Insert the rows in their order, and return how many were written."""
    if not rows:
        return 0
    # SQLite needs the WHERE to tell ON CONFLICT from a join's ON.
    return _write(
        f"INSERT INTO {model._meta.db_table} AS old ({columns(type(rows[0]))})",
        f"WHERE true {conflict}",
        model,
        rows,
        prepare=True,
    )


def insert_binary(model: type[Model], rows: Sequence[msgspec.Struct]) -> None:
    """Insert rows that hold bytes, which `insert` would pass through JSON."""
    for start in range(0, len(rows), MAX_BINARY_ROWS):
        batch = list(map(msgspec.structs.astuple, rows[start : start + MAX_BINARY_ROWS]))
        values = ", ".join([f"({', '.join(['%s'] * len(batch[0]))})"] * len(batch))
        params = [value if POSTGRES else _to_sqlite(value) for row in batch for value in row]
        sql = f"INSERT INTO {model._meta.db_table} ({columns(type(rows[0]))}) VALUES {values}"
        execute(sql, params)


def update(
    model: type[Model], rows: Sequence[msgspec.Struct], also: str = "", prepare: bool = False
) -> None:
    """Update each row, found by its first field. `also` holds further assignments."""
    if not rows:
        return
    key, *names = rows[0].__struct_encode_fields__
    changes = ", ".join([*(f'"{name}" = new."{name}"' for name in names), *filter(None, [also])])
    _write(
        f"UPDATE {model._meta.db_table} AS old SET {changes} FROM (",
        f") AS new WHERE old.{key} = new.{key}",
        model,
        rows,
        prepare=prepare,
    )


def _write(
    before: str, after: str, model: type[Model], rows: Sequence[msgspec.Struct], *, prepare: bool
) -> int:
    """Run a statement that has a SELECT of the rows between its two halves."""
    if POSTGRES:
        select, params = batches.select(model, rows)
        prepare = prepare and len(rows) < batches.MIN_COLUMNAR_ROWS
        return execute(f"{before} {select} {after}", params, prepare=prepare)[1]
    values = ", ".join(f'%s AS "{name}"' for name in rows[0].__struct_encode_fields__)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"{before} SELECT {values} {after}",
            [list(map(_to_sqlite, msgspec.structs.astuple(row))) for row in rows],
        )
        written: int = cursor.rowcount
    return written


def _to_postgres(value: Any) -> Any:
    """Encode a list of ids as an array literal, because psycopg adapts lists slowly."""
    if type(value) is list and value and type(value[0]) in (UUID, int):
        return "{" + msgspec.json.encode(value)[1:-1].decode() + "}"
    return value


def _to_sqlite(value: Any) -> Any:
    """Encode a value as Django's own fields do."""
    kind = type(value)
    if kind is UUID:
        return value.hex
    if kind is datetime:
        return str(value.astimezone(UTC).replace(tzinfo=None))
    if kind is list:
        return msgspec.json.encode([_to_sqlite(item) for item in value]).decode()
    return value


def _parse_time(value: Any) -> datetime:
    naive = datetime.fromisoformat(value) if isinstance(value, str) else value
    return naive.replace(tzinfo=UTC)


@cache
def _sqlite_parsers(row: type[msgspec.Struct]) -> list[Callable[[Any], Any] | None]:
    parsers: dict[Any, Callable[[Any], Any]] = {UUID: UUID, datetime: _parse_time, bool: bool}
    kinds = [(get_args(field.type) or [field.type])[0] for field in msgspec.structs.fields(row)]
    return [parsers.get(kind) for kind in kinds]
