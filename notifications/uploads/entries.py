"""From a row's cells to a recipient and its data, through the recipient's own serializer."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from rest_framework.exceptions import ValidationError

from notifications.intake.serializers import reader
from notifications.recipients.fields import InlineRecipient
from notifications.uploads import phones
from notifications.uploads.reading import Column, Row, Unreadable, cells
from notifications.uploads.reading.table import IDENTIFYING
from tenants.api.problems import field_errors

LONGEST_ROW = 64 * 1024
PERSON = (*IDENTIFYING, "name", "locale", "timezone")


@dataclass(slots=True)
class Entry:
    number: int
    person: dict[str, Any] = field(default_factory=dict)
    # The cells that are not blank, by their columns' keys.
    data: dict[str, str] = field(default_factory=dict)
    errors: list[dict[str, str]] = field(default_factory=list)

    def refuse(self, message: str, column: str = "") -> None:
        self.errors.append({"field": column, "message": message})


class Entries:
    def __init__(
        self, columns: list[Column], options: Mapping[str, Any], wanted: Collection[str] = PERSON
    ) -> None:
        self.columns = columns
        # The column that gives each of the recipient's fields.
        self.sources = {name: found for name in wanted if (found := _source(name, columns))}
        self.region = options.get("phone_region", "")
        self.phone_format = options.get("phone_format")
        self.schema = reader(InlineRecipient, self.region)

    def read(self, row: Row) -> Entry:
        entry = Entry(row.number)
        if any(row.cells[self.columns[-1].place + 1 :]):
            entry.refuse("The row has more cells than the header. Is a separator not in quotes?")
        elif sum(map(len, row.cells)) > LONGEST_ROW:
            entry.refuse(f"The row is longer than the limit of {LONGEST_ROW:,} characters.")
        else:
            self._read_cells(row, entry)
        if not entry.errors:
            self._read_person(entry)
        return entry

    def _read_cells(self, row: Row, entry: Entry) -> None:
        for column in self.columns:
            if column.place < len(row.cells) and (cell := row.cells[column.place]):
                entry.data[column.key] = cell
                if fault := cells.fault_of(cell):
                    entry.refuse(fault, column.header)

    def _read_person(self, entry: Entry) -> None:
        given = {}
        for name, column in self.sources.items():
            try:
                if cell := entry.data.get(column.key):
                    given[name] = self._restored(name, cell)
            except ValidationError as error:
                entry.refuse(next(field_errors(error.detail))[1], column.header)
        try:
            entry.person = self.schema.run_validation(given)
        except ValidationError as error:
            for name, message in field_errors(error.detail):
                if name:
                    entry.refuse(message, self.sources[name].header)
                elif not entry.errors:
                    lacking = " or ".join(name for name in IDENTIFYING if name in self.sources)
                    entry.refuse(f"The row has no {lacking}.")
        # An address that serves as the id must give the same id however it was typed.
        for name in ("email", "phone"):
            if name in entry.person and self.sources[name] is self.sources.get("id"):
                entry.person["id"] = entry.person[name].lower()

    def _restored(self, name: str, cell: str) -> str:
        if name == "phone":
            return phones.restored(cell, self.region, self.phone_format)
        if name == "id" and cells.SCIENTIFIC.fullmatch(cell):
            raise phones.rounded(cell)
        return cells.whole(cell) if name == "id" else cell


def _source(name: str, columns: list[Column]) -> Column | None:
    found = [column for column in columns if name in column.fields]
    exact = [column for column in found if column.key == name]
    # Beside Mobile, Phone is likely to be a landline.
    if len(found) > 1 and name in IDENTIFYING and (name == "phone" or not exact):
        headers = " and ".join(column.header for column in found)
        raise Unreadable(f"{headers} could each be the {name}. Name one in {name}_column.")
    return next(iter(exact or found), None)
