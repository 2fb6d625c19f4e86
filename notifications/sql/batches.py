"""Hands a batch of rows to PostgreSQL as JSON, which msgspec writes far faster than psycopg could.

Parsing that JSON costs the server about as much as storing the rows. So a large batch goes by
column, without a name for each value, and a column that is the same throughout goes once.
"""

from collections.abc import Sequence
from functools import cache

import msgspec
from django.db import connection
from django.db.models import Model

MANY = 40


def select(model: type[Model], rows: Sequence[msgspec.Struct]) -> tuple[str, list[str]]:
    """A query that gives the rows in their order, and its parameters."""
    table, names = model._meta.db_table, rows[0].__struct_fields__
    if len(rows) < MANY:
        listed = ", ".join(f'"{name}"' for name in names)
        return f"SELECT {listed} FROM json_populate_recordset(NULL::{table}, %s)", [_json(rows)]
    columns = zip(names, zip(*map(msgspec.structs.astuple, rows), strict=True), strict=True)
    # The first always goes whole, since something must say how many rows there are.
    varying = {
        name: values
        for name, values in columns
        if name == names[0] or values.count(values[0]) < len(values)
    }
    same = {name: getattr(rows[0], name) for name in names if name not in varying}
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


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@cache
def _types(model: type[Model]) -> dict[str, str]:
    """Without their lengths: a cast to varchar(n) would cut a long value instead of refusing it."""
    return {
        str(field.column): str(field.db_type(connection)).partition("(")[0]
        for field in model._meta.concrete_fields
    }
