"""From a CSV or xlsx file to numbered rows of text. Nothing here touches the database."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from .delimited import read_delimited
from .table import Column, Row, Table, Unreadable
from .workbook import read_workbook

__all__ = ["Column", "Row", "Table", "Unreadable", "open_table"]

OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password",
    b"%PDF": "a PDF",
}


@contextmanager
def open_table(file: IO[bytes], options: Mapping[str, Any]) -> Iterator[Table]:
    """The content decides the format, since names and content types are often wrong."""
    file.seek(0)
    signature = file.read(4)
    file.seek(0)
    if other := OTHER_FORMATS.get(signature):
        raise Unreadable(f"This is {other}. Save it as .xlsx with no password, or as CSV.")
    with (read_workbook if signature == b"PK\x03\x04" else read_delimited)(file, options) as table:
        yield table
