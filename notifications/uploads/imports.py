"""Checks and stores the rows of an upload that imports recipients."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from notifications.models import Recipient, Upload
from notifications.recipients import earlier_addresses, topics
from notifications.recipients.people import CONTACT_FIELDS, inline_rows
from notifications.sql import dialect
from notifications.sql.people import recipients
from notifications.uploads.reading import BadFile, Column
from notifications.uploads.row_parser import ParsedRow, RowParser
from tenants import jsontext

# Writes nothing to a recipient that exists, but locks it against change and deletion.
_ONLY_LOCK = "ON CONFLICT (tenant_id, key) DO UPDATE SET name = old.name WHERE false"


class _RecipientUpdate(Struct):
    id: int
    email: str
    phone: str
    name: str
    locale: str
    timezone: str
    data: str
    email_from_event: bool
    phone_from_event: bool


class ImportCheck:
    def __init__(self, upload: Upload, columns: list[Column]) -> None:
        self.upload = upload
        self.parser = RowParser(columns, upload.options)
        if "id" not in self.parser.sources:
            raise BadFile(
                "An import needs a column called id. Add one, or name the column that "
                "identifies people, such as email, in id_column."
            )
        self.field_keys = {column.key for column in self.parser.sources.values()}

    def prepare(self, entries: list[ParsedRow]) -> None:
        keys = [entry.person["id"] for entry in entries if "id" in entry.person]
        # COALESCE stops the planner from using the index on upload_id. Its statistics assume that
        # a new upload is small, so every batch would read all the earlier rows.
        sql = f"""SELECT key, number FROM notifications_uploadrow WHERE key IS NOT NULL
            AND {dialect.in_list("key", "keys")} AND COALESCE(upload_id = %(upload)s, false)"""
        with dialect.queue_transaction():
            self.row_by_id = dict(dialect.run(sql, keys=keys, upload=self.upload.pk))
        tenant_id = self.upload.tenant_id
        id_only = {(tenant_id, e.person["id"]) for e in entries if e.person.keys() == {"id"}}
        self.existing_ids = {row.key for row in recipients(id_only)}

    def check(self, entry: ParsedRow) -> Any:
        """Returns the value to store for the row, or adds an error to the row."""
        key, header = entry.person.get("id"), self.parser.sources["id"].header
        if key is None:
            return entry.reject("The row has no id.", header)
        if self._is_note(entry):
            return entry.reject("No recipient has this id, and the row describes nobody.", header)
        if (first := self.row_by_id.setdefault(key, entry.number)) != entry.number:
            return entry.reject(f"Row {first} has the same id.", header)
        data = {name: cell for name, cell in entry.data.items() if name not in self.field_keys}
        return entry.person | {"data": data}

    def _is_note(self, entry: ParsedRow) -> bool:
        """Whether the row looks like a total or a note, which must not become a recipient."""
        has_one_cell = len(entry.data) == 1 < len(self.parser.columns)
        return (
            len(entry.person) == 1
            and (has_one_cell or len(self.field_keys) > 1)
            and entry.person["id"] not in self.existing_ids
        )


def store(upload: Upload, people: list[dict[str, Any]], now: datetime) -> None:
    """Creates or updates recipients. A field that a row does not provide keeps its value."""
    given = {person["id"]: person for person in people}
    # In key order, so that two batches cannot deadlock.
    rows = inline_rows(((upload.tenant_id, given[key]) for key in sorted(given)), now)
    created = dialect.insert(Recipient, rows, _ONLY_LOCK)
    if created < len(rows):
        _update(upload.tenant_id, given)
    if topic := upload.options.get("topic"):
        topics.subscribe(upload.tenant_id, topic, list(given))
    upload.created += created
    upload.updated += len(rows) - created


def _update(tenant_id: int, given: dict[str, dict[str, Any]]) -> None:
    stored = Recipient.objects.filter(tenant_id=tenant_id, key__in=given)
    changes = []
    old: Any
    for old in stored.values("key", *_RecipientUpdate.__struct_fields__):
        row = given[old.pop("key")]
        new: dict[str, Any] = {**old, **row, "id": old["id"], "data": old["data"] | row["data"]}
        new |= {f"{name}_from_event": False for name in CONTACT_FIELDS if name in row}
        if new != old:
            new["data"] = jsontext.dumps(new["data"])
            changes.append((old, new))
    earlier_addresses.record(changes)
    dialect.update(Recipient, [_RecipientUpdate(**new) for _, new in changes])
