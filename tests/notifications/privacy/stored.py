"""Searches the database's tables directly, without the models."""

from django.db import connection


def tables_holding(text):
    """On SQLite these include the full-text index's shadow tables."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            cells = (cell for row in cursor.fetchall() for cell in row)
            raw = (
                bytes(c) if isinstance(c, bytes | memoryview) else str(c).encode() for c in cells
            )
            if any(text.encode() in cell.lower() for cell in raw):
                found.add(table.removeprefix("notifications_"))
    return found
