"""Finds the header among a sheet's first rows, and what each column stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.conf import settings

HEADER_WITHIN = 30
MOST_COLUMNS = 200
# A header has one of these. The option `<field>_column` says which column it is.
IDENTIFYING = ("id", "email", "phone")
_SPELLINGS = {
    "id": "id recipientid userid externalid subscriberid customerid contactid المعرف",
    "email": "email emailaddress emailid mail البريد البريدالإلكتروني البريدالالكتروني",
    "phone": """phone phonenumber phoneno mobile mobilenumber mobileno mobilephone cell cellphone
        tel telephone telephonenumber msisdn whatsapp الجوال رقمالجوال الهاتف رقمالهاتف""",
    "name": "name fullname displayname الاسم",
    "locale": "locale language lang اللغة",
    "timezone": "timezone tz",
}
FIELDS = {word: field for field, words in _SPELLINGS.items() for word in words.split()}
NO_HEADER = (
    f"None of the first {HEADER_WITHIN} rows is a header with a column called id, email or phone. "
    "Add one, or name the column in id_column, email_column or phone_column."
)


class Unreadable(Exception):
    """The file as a whole cannot be used. The text names the cause."""


class Row(NamedTuple):
    # As the spreadsheet shows it.
    number: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Column:
    place: int
    header: str
    # Its name in `data`.
    key: str
    # The recipient's fields that it gives. An email may serve as the id too.
    fields: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[Column]
    rows: Iterator[Row]


def too_many_rows() -> Unreadable:
    most = settings.TIDINGS_MAX_UPLOAD_ROWS
    return Unreadable(f"The file has more than the limit of {most:,} rows. Split it.")


def tidy(cell: str) -> str:
    """Without the space and invisible marks that copying leaves around a value."""
    return cell.strip().strip("\ufeff\u200b\u200e\u200f\u202a\u202b\u202c").strip()


def key_of(header: str) -> str:
    """`First Name` becomes `first_name`; `firstName` is taken to be meant as it is."""
    if re.fullmatch(r"[a-z]+[A-Z][a-z0-9]\w*", header):
        return header
    text = unicodedata.normalize("NFKC", header).lower()
    # Not \w, which leaves out the vowel marks of scripts such as Devanagari.
    return "_".join(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    )


def _bare(header: str) -> str:
    return key_of(header[:200]).lower().replace("_", "")


def _fields_of(header: str, options: Mapping[str, Any]) -> tuple[str, ...]:
    word = _bare(header)
    named = {f: _bare(options[f"{f}_column"]) for f in IDENTIFYING if f"{f}_column" in options}
    fields = [field for field, name in named.items() if word and name == word]
    if (usual := FIELDS.get(word)) and usual not in named:
        fields.append(usual)
    return tuple(fields)


def likeness(row: Row, options: Mapping[str, Any]) -> int:
    """How much a row looks like the header; 0 if it cannot be."""
    fields = {field for cell in row.cells[:MOST_COLUMNS] for field in _fields_of(cell, options)}
    return len(fields) if fields.intersection(IDENTIFYING) else 0


def find_header(rows: Iterable[Row], options: Mapping[str, Any]) -> Row | None:
    best = max(islice(rows, HEADER_WITHIN), key=lambda row: likeness(row, options), default=None)
    return best if best and likeness(best, options) else None


def table_under(header: Row, rows: Iterable[Row], options: Mapping[str, Any]) -> Table:
    if sum(map(bool, header.cells)) > MOST_COLUMNS:
        raise Unreadable(f"The file has more than the limit of {MOST_COLUMNS} columns.")
    columns = [
        Column(place, cell[:200], key_of(cell[:200]) or cell[:200], _fields_of(cell, options))
        for place, cell in enumerate(header.cells)
        if cell
    ]
    for key, count in Counter(column.key for column in columns).items():
        if count > 1:
            raise Unreadable(f"Row {header.number} has {count} columns called {key}. Rename one.")
    for field in IDENTIFYING:
        name = options.get(f"{field}_column")
        if name and not any(field in column.fields for column in columns):
            raise Unreadable(f"The header in row {header.number} has no column called {name}.")
    return Table(columns, _below(header, rows))


def _below(header: Row, rows: Iterable[Row]) -> Iterator[Row]:
    # Files that were joined together repeat their header.
    data = (row for row in rows if row.number > header.number and row.cells != header.cells)
    for count, row in enumerate(data, 1):
        if count > settings.TIDINGS_MAX_UPLOAD_ROWS:
            raise too_many_rows()
        yield row
