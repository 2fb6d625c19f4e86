"""Passes a batch of rows to PostgreSQL as JSON, which is far faster than psycopg's adapters.

Parsing that JSON costs the server about as much as storing the rows. So a large batch is sent
as one array for each column, and a column with the same value in every row is sent once.
"""

from collections.abc import Sequence
from functools import cache

import msgspec
from django.db import connection
from django.db.models import Model

MIN_COLUMNAR_ROWS = 40


def select(model: type[Model], rows: Sequence[msgspec.Struct]) -> tuple[str, list[str]]:
    """A query that gives the rows in their order, and its parameters."""
    table, names = model._meta.db_table, rows[0].__struct_encode_fields__
    if len(rows) < MIN_COLUMNAR_ROWS:
        listed = ", ".join(f'"{name}"' for name in names)
        return f"SELECT {listed} FROM json_populate_recordset(NULL::{table}, %s)", [_json(rows)]
    columns = zip(names, zip(*map(msgspec.structs.astuple, rows), strict=True), strict=True)
    # The first column is always an array, because its length gives the number of rows.
    varying = {name: values for name, values in columns if name == names[0] or _varies(values)}
    first = zip(names, msgspec.structs.astuple(rows[0]), strict=True)
    same = {name: value for name, value in first if name not in varying}
    types = _types(model)
    listed = ", ".join(
        f'same."{name}"' if name in same else f'own."{name}"::{types[name]}' for name in names
    )
    arrays = ", ".join(["json_array_elements_text(%s)"] * len(varying))
    aliases = ", ".join(f'"{name}"' for name in varying)
    return (
        f"SELECT {listed} FROM json_populate_record(NULL::{table}, %s) AS same,"
        f" ROWS FROM ({arrays}) AS own({aliases})",
        [_json(same), *map(_json, varying.values())],
    )


def _varies(values: Sequence[object]) -> bool:
    # Comparing UUIDs is slow, so the rest are compared only if the two ends are equal.
    return values[0] != values[-1] or values.count(values[0]) < len(values)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@cache
def _types(model: type[Model]) -> dict[str, str]:
    """Column types without lengths: a cast to varchar(n) would silently cut a long value."""
    return {
        str(field.column): str(field.db_type(connection)).partition("(")[0]
        for field in model._meta.concrete_fields
    }
