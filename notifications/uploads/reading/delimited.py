"""Reads a CSV file, plain or gzipped, and detects its separator."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

import webencodings
from django.conf import settings

from . import table
from .table import BadFile, Row, Table

SEPARATORS = ",;\t|"
MAX_RECORD_LENGTH = 1024 * 1024
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*[\r\n]+', re.IGNORECASE)
# Exporters write ="0123" to keep Excel from reading a value as a number.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
NUL_MESSAGE = "The file holds NUL characters. Remove them; or, if it is UTF-16, give its encoding."
ENCODING_MESSAGE = (
    "The file is not {} text, and its code page cannot be detected reliably. Save it as "
    '"CSV UTF-8", or give its encoding, such as windows-1252 (Western) or windows-1256 (Arabic).'
)


@contextmanager
def read_delimited(file: IO[bytes], options: Mapping[str, Any]) -> Iterator[Table]:
    with TemporaryFile("w+", encoding="utf-8", newline="") as text:
        _decode(file, options.get("encoding", "utf-8"), text)
        separator, header = _detect_separator(text, options)
        # A quick pass, so that a broken or oversized file is rejected before its rows are checked.
        limit = settings.TIDINGS_MAX_UPLOAD_ROWS + table.MAX_HEADER_SEARCH_ROWS
        if next(islice(_checked_records(text, separator), limit, None), None):
            raise table.too_many_rows()
        # The quotes are now known to be sound. Only a lenient reader allows a space after one.
        reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
        yield table.build_table(header, _rows(enumerate(reader, 1)), options)


def _decode(file: IO[bytes], encoding: str, text: IO[str]) -> None:
    try:
        for chunk in webencodings.iter_decode(_read_chunks(file), encoding, errors="strict")[0]:
            if "\0" in chunk:
                raise BadFile(NUL_MESSAGE)
            text.write(chunk)
    except UnicodeError:
        raise BadFile(ENCODING_MESSAGE.format(encoding)) from None


def _read_chunks(file: IO[bytes]) -> Iterator[bytes]:
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file
    limit = settings.TIDINGS_MAX_UNPACKED_BYTES
    try:
        while chunk := source.read(MAX_RECORD_LENGTH):
            if source.tell() > limit:
                raise table.unpacked_too_large("The file", limit)
            yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadFile("The gzip file is damaged or cut short.") from None


def _rewind(text: IO[str]) -> str:
    """Seeks to the first row. Returns the separator if a `sep=` line comes before that row."""
    text.seek(0)
    if match := _SEP_LINE.fullmatch(text.readline(MAX_RECORD_LENGTH)):
        return match[1]
    text.seek(0)
    return ""


def _lines(text: IO[str]) -> Iterator[str]:
    _rewind(text)
    return iter(partial(text.readline, MAX_RECORD_LENGTH + 1), "")


def _detect_separator(text: IO[str], options: Mapping[str, Any]) -> tuple[str, Row]:
    """Returns the separator that gives the best header, and that header."""
    candidates, errors = [], {}
    separators = _rewind(text) or SEPARATORS
    for separator in separators:
        first_rows: list[Row] = []
        try:
            rows = _rows(_checked_records(text, separator))
            first_rows.extend(islice(rows, table.MAX_HEADER_SEARCH_ROWS))
        except BadFile as error:
            # With the wrong separator, correct quotes look broken.
            errors[separator] = error
        if header := table.find_header(first_rows, options):
            candidates.append((separator, header))
    if not candidates:
        _rewind(text)
        # A broken quote in or above the header hides it.
        if (commonest := max(separators, key=text.read(MAX_RECORD_LENGTH).count)) in errors:
            raise errors[commonest]
        raise BadFile(table.NO_HEADER_MESSAGE if text.seek(0, 2) else "The file is empty.")
    return max(candidates, key=lambda c: (table.header_score(c[1], options), len(c[1].cells)))


def _rows(records: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, record in records:
        cells = [table.trim(_unwrap_text_formula(cell)) for cell in record]
        if any(cells):
            yield Row(number, cells)


def _unwrap_text_formula(cell: str) -> str:
    match = cell.startswith("=") and _TEXT_FORMULA.fullmatch(cell)
    return match[1] if match else cell


def _checked_records(text: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yields records with their row numbers. Blank rows count; line breaks in a cell do not.

    A stray quote raises BadFile, because it would join the rows after it into one cell. The strict
    reader also refuses spaces after a closing quote, so those are removed first.
    """
    escaped = re.escape(separator)
    spaced_quote = re.compile(rf'"[^\S\r\n{escaped}]++(?=[\r\n{escaped}]|$)')
    number = length = 0
    record_lines: list[str] = []

    def lines() -> Iterator[str]:
        nonlocal length
        for line in _lines(text):
            record_lines.append(spaced_quote.sub('"', line))
            length += len(line)
            if length > MAX_RECORD_LENGTH:
                raise BadFile(
                    f"Row {number + 1} is longer than {MAX_RECORD_LENGTH:,} characters. "
                    'Look for an unclosed " there.'
                )
            yield record_lines[-1]

    try:
        for record in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
            number, length = number + 1, 0
            record_lines.clear()
            if any(record):
                yield number, record
    except csv.Error:
        raise _unreadable_cell(number + 1, "".join(record_lines), separator) from None


def _unreadable_cell(row_number: int, record: str, separator: str) -> BadFile:
    """Finds the cell at which the csv module stopped, since its error does not say."""
    escaped, limit = re.escape(separator), csv.field_size_limit()
    sound_cell = re.compile(rf' *+(?:"(?:[^"]|"")*+"|(?!")[^{escaped}]*+)(?:{escaped}|\r?\n?\Z)')
    index = position = 0
    while (cell := sound_cell.match(record, position)) and 0 < len(cell[0]) <= limit:
        index, position = index + 1, cell.end()
    name = table.cell_name(row_number, index)
    if cell:
        return BadFile(f"Cell {name} is longer than {limit:,} characters.")
    return BadFile(
        f'Cell {name} has a stray or unclosed quote. A cell that begins with " must end with one, '
        'and a quote inside it is written "".'
    )
