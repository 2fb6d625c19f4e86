"""Reads a CSV or xlsx file as numbered rows of text. Nothing here touches the database."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from .delimited import read_delimited
from .table import BadFile, Column, Row, Table
from .workbook import read_workbook

__all__ = ["BadFile", "Column", "Row", "Table", "open_table"]

UNSUPPORTED_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password",
    b"%PDF": "a PDF",
}


@contextmanager
def open_table(file: IO[bytes], options: Mapping[str, Any]) -> Iterator[Table]:
    """Detects the format from the first bytes, since names and content types are often wrong."""
    file.seek(0)
    signature = file.read(4)
    file.seek(0)
    if other := UNSUPPORTED_FORMATS.get(signature):
        raise BadFile(f"This is {other}. Save it as .xlsx with no password, or as CSV.")
    with (read_workbook if signature == b"PK\x03\x04" else read_delimited)(file, options) as table:
        yield table
