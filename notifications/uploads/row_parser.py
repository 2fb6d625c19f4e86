"""Parses a row's cells into a recipient and its data, with the API's recipient serializer."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import phonenumbers
from rest_framework.exceptions import ValidationError

from notifications.recipients.fields import InlineRecipient
from notifications.uploads import languages, phones, totals
from notifications.uploads.reading import BadFile, Column, Row, cells
from notifications.uploads.reading.table import IDENTIFYING_FIELDS, cell_name
from tenants.api.problems import field_errors
from tenants.api.serializers import cached_serializer

MAX_ROW_LENGTH = 64 * 1024
MAX_IDENTIFIER_LENGTH = 300
FIELDS = (*IDENTIFYING_FIELDS, "name", "locale", "timezone")


class _RowRecipient(InlineRecipient):
    phone = phones.RealPhoneField(required=False)  # type: ignore[assignment]


@dataclass(slots=True)
class ParsedRow:
    number: int
    person: dict[str, Any] = field(default_factory=dict)
    # The cells that are not blank, by their columns' keys.
    data: dict[str, str] = field(default_factory=dict)
    errors: list[dict[str, str]] = field(default_factory=list)
    # The id, email and phone cells, valid or not.
    identifiers: dict[str, str] = field(default_factory=dict)

    def reject(self, message: str, column: str = "") -> None:
        self.errors.append({"field": column, "message": message})

    def searchable_identifiers(self) -> dict[str, str]:
        """Without the letter case, spaces and separators that would hide a cell from a search."""
        found = {name: cells.strip_zero_decimals(cell) for name, cell in self.identifiers.items()}
        if email := found.get("email"):
            found["email"] = re.sub(r"\s*@\s*", "@", email.lower())
        if phone := found.get("phone"):
            found["phone"] = ("+" if "+" in phone else "") + phonenumbers.normalize_digits_only(
                phone
            )
        return found


class RowParser:
    def __init__(
        self, columns: list[Column], options: Mapping[str, Any], wanted: Collection[str] = FIELDS
    ) -> None:
        self.columns = columns
        # The column that provides each recipient field.
        self.sources = {name: c for name in wanted if (c := _column_for(name, columns))}
        self.region = options.get("phone_region", "")
        self.phone_format = options.get("phone_format")
        self.schema = cached_serializer(_RowRecipient, self.region)

    def read(self, row: Row) -> ParsedRow:
        entry = ParsedRow(row.number)
        for name in IDENTIFYING_FIELDS:
            column = self.sources.get(name)
            if column and column.index < len(row.cells) and (cell := row.cells[column.index]):
                entry.identifiers[name] = cell[:MAX_IDENTIFIER_LENGTH]
        width = self.columns[-1].index + 1
        if any(row.cells[width:]):
            extra = next(i for i in range(width, len(row.cells)) if row.cells[i])
            name = cell_name(row.number, extra)
            entry.reject(f"Cell {name} is past the last header. Is a separator not in quotes?")
        elif sum(map(len, row.cells)) > MAX_ROW_LENGTH:
            entry.reject(f"The row is longer than the limit of {MAX_ROW_LENGTH:,} characters.")
        else:
            self._read_cells(row, entry)
        if not entry.errors:
            self._read_person(entry)
            self._reject_totals(entry)
        return entry

    def _read_cells(self, row: Row, entry: ParsedRow) -> None:
        for column in self.columns:
            if column.index < len(row.cells) and (cell := row.cells[column.index]):
                entry.data[column.key] = cell
                if message := cells.ERROR_MESSAGES.get(cell):
                    entry.reject(message, column.header)

    def _read_person(self, entry: ParsedRow) -> None:
        given = {}
        for name, column in self.sources.items():
            try:
                if cell := entry.data.get(column.key):
                    given[name] = self._restore(name, cell)
            except ValidationError as error:
                entry.reject(next(field_errors(error.detail))[1], column.header)
        try:
            entry.person = self.schema.run_validation(given)
        except ValidationError as error:
            for name, message in field_errors(error.detail):
                if name:
                    entry.reject(message, self.sources[name].header)
                elif not entry.errors:
                    missing = " or ".join(f for f in IDENTIFYING_FIELDS if f in self.sources)
                    entry.reject(f"The row has no {missing}.")
        # An address that serves as the id must give the same id however it was typed.
        for name in ("email", "phone"):
            if name in entry.person and self.sources[name] is self.sources.get("id"):
                entry.person["id"] = entry.person[name].lower()

    def _reject_totals(self, entry: ParsedRow) -> None:
        """A row with an address is a recipient's, even if the recipient is called Total."""
        if "phone" in entry.person or "@" in entry.identifiers.get("email", ""):
            return
        for name in (*IDENTIFYING_FIELDS, "name"):
            column = self.sources.get(name)
            if column and totals.is_label(name, entry.data.get(column.key, "")):
                # Whatever else is wrong with the row follows from this.
                entry.errors.clear()
                entry.reject("This is a row of totals, not a recipient.", column.header)
                return

    def _restore(self, name: str, cell: str) -> str:
        if name == "phone":
            return phones.restore(cell, self.region, self.phone_format)
        if name == "locale":
            return languages.to_tag(cell)
        if name == "id" and cells.SCIENTIFIC.fullmatch(cell):
            raise phones.rounded_error(cell)
        return cells.strip_zero_decimals(cell) if name == "id" else cell


def _column_for(name: str, columns: list[Column]) -> Column | None:
    found = [column for column in columns if name in column.fields]
    exact = [column for column in found if column.key == name]
    # An exact header does not decide for phones: next to Mobile, Phone is often a landline.
    if len(found) > 1 and name in IDENTIFYING_FIELDS and (name == "phone" or not exact):
        headers = " and ".join(column.header for column in found)
        raise BadFile(f"{headers} could each be the {name}. Name one in {name}_column.")
    return next(iter(exact or found), None)
