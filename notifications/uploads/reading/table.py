"""Finds the header among a sheet's first rows, and maps its columns to recipient fields."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.conf import settings
from openpyxl.utils import get_column_letter

MAX_HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 200
MAX_HEADER_LENGTH = 200
MAX_SHEET_COLUMNS = 16_384
# A header must have one of these fields. The option `<field>_column` can name its column.
IDENTIFYING_FIELDS = ("id", "email", "phone")
_ALIASES = {
    "id": "id recipientid userid externalid subscriberid customerid contactid المعرف",
    "email": "email emailaddress emailid mail البريد البريدالإلكتروني البريدالالكتروني",
    "phone": """phone phonenumber phoneno mobile mobilenumber mobileno mobilephone cell cellphone
        tel telephone telephonenumber msisdn whatsapp الجوال رقمالجوال الهاتف رقمالهاتف""",
    "name": "name fullname displayname الاسم",
    "locale": "locale language lang اللغة",
    "timezone": "timezone tz",
}
_FIELD_BY_ALIAS = {alias: field for field, text in _ALIASES.items() for alias in text.split()}
NO_HEADER_MESSAGE = (
    f"None of the first {MAX_HEADER_SEARCH_ROWS} rows is a header with a column called id, email "
    "or phone. Add one, or name the column in id_column, email_column or phone_column."
)


class BadFile(Exception):
    """The whole file cannot be used. The message names the cause."""


class Row(NamedTuple):
    number: int  # As the spreadsheet shows it.
    cells: list[str]
    hidden: bool = False


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    header: str
    key: str  # The column's name in `data`.
    # The recipient fields that the column provides. An email column may provide the id too.
    fields: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[Column]
    rows: Iterator[Row]


def too_many_rows() -> BadFile:
    limit = settings.TIDINGS_MAX_UPLOAD_ROWS
    return BadFile(f"The file has more than the limit of {limit:,} rows. Split it.")


def unpacked_too_large(what: str, limit: int) -> BadFile:
    return BadFile(f"{what} unpacks to more than the limit of {limit:,} bytes.")


def cell_name(row_number: int, index: int) -> str:
    """Such as `B3`. A column past a spreadsheet's last gets the last one's name."""
    return f"{get_column_letter(min(index + 1, MAX_SHEET_COLUMNS))}{row_number}"


def trim(cell: str) -> str:
    """Removes the spaces and invisible marks that copying leaves around a value."""
    return cell.strip().strip("\ufeff\u200b\u200e\u200f\u202a\u202b\u202c").strip()


def _data_key(header: str) -> str:
    """`First Name` becomes `first_name`; camel case, such as `firstName`, is kept."""
    if re.fullmatch(r"[a-z]+[A-Z][a-z0-9]\w*", header):
        return header
    text = unicodedata.normalize("NFKC", header).lower()
    # Not \w, which leaves out the vowel marks of scripts such as Devanagari.
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    return "_".join(words)


def _normalise(header: str) -> str:
    return _data_key(header[:MAX_HEADER_LENGTH]).lower().replace("_", "")


def _recipient_fields(header: str, options: Mapping[str, Any]) -> tuple[str, ...]:
    alias = _normalise(header)
    chosen = [field for field in IDENTIFYING_FIELDS if f"{field}_column" in options]
    fields = [f for f in chosen if alias and alias == _normalise(options[f"{f}_column"])]
    if (usual := _FIELD_BY_ALIAS.get(alias)) and usual not in chosen:
        fields.append(usual)
    return tuple(fields)


def header_score(row: Row, options: Mapping[str, Any]) -> int:
    """The number of recipient fields that the row names, or 0 if it cannot be the header."""
    fields = {name for cell in row.cells[:MAX_COLUMNS] for name in _recipient_fields(cell, options)}
    return len(fields) if fields.intersection(IDENTIFYING_FIELDS) else 0


def identifying_columns(header: Row, options: Mapping[str, Any]) -> set[int]:
    """The indexes of the columns that hold ids and addresses."""
    return {
        index
        for index, cell in enumerate(header.cells)
        if cell and set(_recipient_fields(cell, options)).intersection(IDENTIFYING_FIELDS)
    }


def find_header(rows: Iterable[Row], options: Mapping[str, Any]) -> Row | None:
    first_rows = islice(rows, MAX_HEADER_SEARCH_ROWS)
    best = max(first_rows, key=lambda row: header_score(row, options), default=None)
    return best if best and header_score(best, options) else None


def build_table(header: Row, rows: Iterable[Row], options: Mapping[str, Any]) -> Table:
    if sum(map(bool, header.cells)) > MAX_COLUMNS:
        raise BadFile(f"The file has more than the limit of {MAX_COLUMNS} columns.")
    columns = [
        Column(index, title, _data_key(title) or title, _recipient_fields(title, options))
        for index, cell in enumerate(header.cells)
        if (title := cell[:MAX_HEADER_LENGTH])
    ]
    first_by_key: dict[str, Column] = {}
    for column in columns:
        if (first := first_by_key.setdefault(column.key, column)) is not column:
            both = " and ".join(cell_name(header.number, c.index) for c in (first, column))
            raise BadFile(f"Cells {both} both name a column {column.key}. Rename one.")
    for field in IDENTIFYING_FIELDS:
        name = options.get(f"{field}_column")
        if name and not any(field in column.fields for column in columns):
            raise BadFile(f"The header in row {header.number} has no column called {name}.")
    return Table(columns, _data_rows(header, rows, options.get("hidden_rows")))


def _data_rows(header: Row, rows: Iterable[Row], hidden_rows: str | None) -> Iterator[Row]:
    # Files that were joined together repeat their header.
    data = (row for row in rows if row.number > header.number and row.cells != header.cells)
    for count, row in enumerate(data, 1):
        if count > settings.TIDINGS_MAX_UPLOAD_ROWS:
            raise too_many_rows()
        if row.hidden and not hidden_rows:
            raise BadFile(
                f"Row {row.number} is hidden, perhaps by a filter. Set hidden_rows to skip to use "
                "only the visible rows, or to include to use them all."
            )
        if not (row.hidden and hidden_rows == "skip"):
            yield row
