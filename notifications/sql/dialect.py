"""Batched reads and writes of plain rows, on PostgreSQL and on SQLite.

Rows are msgspec Structs whose fields are named for their columns. SQLite has one writer at a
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
from django.db.models import Model

from notifications.sql import batches
from tenants.database import execute

R = TypeVar("R", bound=msgspec.Struct)

POSTGRES = connection.vendor == "postgresql"
LOCK = "FOR UPDATE" if POSTGRES else ""
LOCK_FREE = "FOR UPDATE SKIP LOCKED" if POSTGRES else ""
GREATEST = "GREATEST" if POSTGRES else "MAX"
LEAST = "LEAST" if POSTGRES else "MIN"

# A queue's tables change faster than their statistics. Left to guess, the planner reads a whole
# backlog to find its first hundred rows.
_BEGIN = """SELECT clock_timestamp(), set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true)"""
# SQLite's own wait for its write lock sleeps in growing steps, and starves busy threads.
_one_writer = threading.RLock()


@contextmanager
def writing(*, atomic: bool = True) -> Iterator[None]:
    """A transaction. One statement on PostgreSQL needs none, which saves two round trips."""
    if not POSTGRES:
        # A caller in a transaction has the write lock, which whoever has the turn is waiting for.
        turn = nullcontext() if connection.in_atomic_block else _one_writer
        with turn, transaction.atomic():
            yield
    elif atomic:
        with transaction.atomic():
            yield
    else:
        yield


@contextmanager
def working() -> Iterator[datetime]:
    """A transaction over the queue, with the time on the database's clock."""
    with writing():
        yield run(_BEGIN, prepare=True)[0][0] if POSTGRES else datetime.now(UTC)


def lock_free_of(alias: str) -> str:
    return f"FOR UPDATE OF {alias} SKIP LOCKED" if POSTGRES else ""


def among(column: str, parameter: str) -> str:
    """`column` is one of the list in `parameter`."""
    if POSTGRES:
        return f"{column} = ANY(%({parameter})s)"
    return f"{column} IN (SELECT value FROM json_each(%({parameter})s))"


@cache
def columns(row: type[msgspec.Struct], alias: str = "") -> str:
    return ", ".join(f'{alias}"{name}"' for name in row.__struct_fields__)


def run(sql: str, *, prepare: bool = False, **params: Any) -> list[Any]:
    """Within `working`, a query that finds its rows by one index may be prepared."""
    spell = _to_postgres if POSTGRES else _to_sqlite
    return execute(sql, {k: spell(v) for k, v in params.items()} or None, prepare=prepare)[0]


def fetch(row: type[R], sql: str, **params: Any) -> list[R]:
    found = run(sql, **params)
    if not POSTGRES:
        readers = _sqlite_readers(row)
        found = [
            [
                v if v is None or read is None else read(v)
                for read, v in zip(readers, values, strict=True)
            ]
            for values in found
        ]
    return [row(*values) for values in found]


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
    """The rows with these (tenant id, name) pairs, by one index probe each.

    Given a plain list, PostgreSQL reads all of a tenant that its statistics take to be small.
    """
    if not names:
        return []
    select = f"SELECT {columns(row)} FROM {table} WHERE"
    if not POSTGRES:
        pairs = """SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]')
            FROM json_each(%(names)s)"""
        return fetch(
            row, f"{select} (tenant_id, {column}) IN ({pairs}) {also}", names=list(names), **params
        )
    sql = f"""SELECT found.*
        FROM ROWS FROM (unnest(%(tenants)s::bigint[]), json_array_elements_text(%(names)s))
            AS asked(whose, sought),
        LATERAL ({select} tenant_id = asked.whose
            AND {column} = asked.sought {also} OFFSET 0) found"""
    tenants, texts = map(list, zip(*names, strict=True))
    return fetch(row, sql, tenants=tenants, names=msgspec.json.encode(texts).decode(), **params)


def insert(model: type[Model], rows: Sequence[msgspec.Struct], conflict: str = "") -> int:
    """Insert the rows in their order; answer how many were written."""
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


def update(
    model: type[Model], rows: Sequence[msgspec.Struct], also: str = "", prepare: bool = False
) -> None:
    """Update each row, found by its first field. `also` holds further assignments."""
    if not rows:
        return
    key, *names = rows[0].__struct_fields__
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
        prepare = prepare and len(rows) < batches.MANY
        return execute(f"{before} {select} {after}", params, prepare=prepare)[1]
    values = ", ".join(f'%s AS "{name}"' for name in rows[0].__struct_fields__)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"{before} SELECT {values} {after}",
            [list(map(_to_sqlite, msgspec.structs.astuple(row))) for row in rows],
        )
        written: int = cursor.rowcount
    return written


def _to_postgres(value: Any) -> Any:
    """A list of ids as an array literal: psycopg would walk it in Python."""
    if type(value) is list and value and type(value[0]) in (UUID, int):
        return "{" + msgspec.json.encode(value)[1:-1].decode() + "}"
    return value


def _to_sqlite(value: Any) -> Any:
    """Spell a value as Django's own fields do."""
    kind = type(value)
    if kind is UUID:
        return value.hex
    if kind is datetime:
        return str(value.astimezone(UTC).replace(tzinfo=None))
    if kind is list:
        return msgspec.json.encode([_to_sqlite(item) for item in value]).decode()
    return value


def _read_time(value: Any) -> datetime:
    naive = datetime.fromisoformat(value) if isinstance(value, str) else value
    return naive.replace(tzinfo=UTC)


@cache
def _sqlite_readers(row: type[msgspec.Struct]) -> list[Callable[[Any], Any] | None]:
    readers: dict[Any, Callable[[Any], Any]] = {UUID: UUID, datetime: _read_time, bool: bool}
    kinds = [(get_args(field.type) or [field.type])[0] for field in msgspec.structs.fields(row)]
    return [readers.get(kind) for kind in kinds]
