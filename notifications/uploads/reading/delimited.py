"""CSV, with whatever separator the spreadsheet's locale chose."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

import webencodings
from django.conf import settings

from . import table
from .table import Row, Table, Unreadable

SEPARATORS = ",;\t|"
LONGEST_RECORD = 1024 * 1024
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*[\r\n]+', re.IGNORECASE)
# How exporters keep Excel from reading a value as a number.
_GUARDED = re.compile(r'="([^"]*)"')
HOLDS_NUL = "The file holds NUL characters. Remove them; or, if it is UTF-16, give its encoding."
NOT_UTF8 = (
    "The file is not {} text, and its code page cannot be told for certain. Save it as "
    '"CSV UTF-8", or give its encoding, such as windows-1252 (Western) or windows-1256 (Arabic).'
)


@contextmanager
def read_delimited(file: IO[bytes], options: Mapping[str, Any]) -> Iterator[Table]:
    with TemporaryFile("w+", encoding="utf-8", newline="") as text:
        _decode(file, options.get("encoding", "utf-8"), text)
        separator, header = _layout(text, options)
        # A quick pass, so that a broken or oversized file is refused before its rows are checked.
        most = settings.TIDINGS_MAX_UPLOAD_ROWS + table.HEADER_WITHIN
        if next(islice(_records(text, separator), most, None), None):
            raise table.too_many_rows()
        yield table.table_under(header, _rows(text, separator), options)


def _decode(file: IO[bytes], encoding: str, text: IO[str]) -> None:
    try:
        for piece in webencodings.iter_decode(_unpacked(file), encoding, errors="strict")[0]:
            if "\0" in piece:
                raise Unreadable(HOLDS_NUL)
            text.write(piece)
    except UnicodeError:
        raise Unreadable(NOT_UTF8.format(encoding)) from None


def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
    packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if packed else file
    most = settings.TIDINGS_MAX_UNPACKED_BYTES
    try:
        while piece := source.read(LONGEST_RECORD):
            if source.tell() > most:
                raise Unreadable(f"The file unpacks to more than the limit of {most:,} bytes.")
            yield piece
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Unreadable("The gzip file is damaged or cut short.") from None


def _declared(text: IO[str]) -> str:
    """Go to the first row, and answer the separator if a `sep=` line comes before it."""
    text.seek(0)
    if found := _DECLARED.fullmatch(text.readline(LONGEST_RECORD)):
        return found[1]
    text.seek(0)
    return ""


def _layout(text: IO[str], options: Mapping[str, Any]) -> tuple[str, Row]:
    """The separator is the one that gives the best header."""
    found = []
    for separator in _declared(text) or SEPARATORS:
        first: list[Row] = []
        # A wrong separator makes right quotes look broken.
        with suppress(Unreadable):
            first.extend(islice(_rows(text, separator), table.HEADER_WITHIN))
        if header := table.find_header(first, options):
            found.append((separator, header))
    if not found:
        raise Unreadable(table.NO_HEADER if text.seek(0, 2) else "The file is empty.")
    return max(found, key=lambda pair: (table.likeness(pair[1], options), len(pair[1].cells)))


def _rows(text: IO[str], separator: str) -> Iterator[Row]:
    for number, record in _records(text, separator):
        cells = [table.tidy(_unguarded(cell)) for cell in record]
        if any(cells):
            yield Row(number, cells)


def _unguarded(cell: str) -> str:
    found = cell.startswith("=") and _GUARDED.fullmatch(cell)
    return found[1] if found else cell


def _records(text: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Numbered as a spreadsheet would: blank rows count, and line breaks within a cell do not."""
    _declared(text)
    number = length = 0

    def lines() -> Iterator[str]:
        nonlocal length
        while line := text.readline(LONGEST_RECORD + 1):
            length += len(line)
            if length > LONGEST_RECORD:
                raise csv.Error(f"longer than {LONGEST_RECORD:,} characters")
            yield line

    try:
        for record in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            number, length = number + 1, 0
            if any(record):
                yield number, record
    except csv.Error as error:
        message = (
            f'Row {number + 1} cannot be read ({error}). Look for a stray or unclosed " there.'
        )
        raise Unreadable(message) from None
