"""An upload that imports recipients."""

from datetime import datetime
from typing import Any

from msgspec import Struct

from notifications.models import Recipient, Upload
from notifications.recipients import topics
from notifications.recipients.people import inline_rows
from notifications.sql import dialect
from notifications.sql.people import recipients
from notifications.uploads.entries import Entries, Entry
from notifications.uploads.reading import Column, Unreadable
from tenants import jsontext

# Writes nothing to a recipient that exists, but locks it against change and deletion.
_ONLY_LOCK = "ON CONFLICT (tenant_id, key) DO UPDATE SET name = old.name WHERE false"


class _Changed(Struct):
    id: int
    email: str
    phone: str
    name: str
    locale: str
    timezone: str
    data: str


class ImportCheck:
    def __init__(self, upload: Upload, columns: list[Column]) -> None:
        self.upload = upload
        self.entries = Entries(columns, upload.options)
        if "id" not in self.entries.sources:
            raise Unreadable(
                "An import needs a column called id. Add one, or name the column that "
                "identifies people, such as email, in id_column."
            )
        self.own = {column.key for column in self.entries.sources.values()}

    def prepare(self, entries: list[Entry]) -> None:
        keys = [entry.person["id"] for entry in entries if "id" in entry.person]
        # COALESCE keeps the planner from the upload's own index. Its statistics take a new upload
        # to be small, and every batch would read all the rows before it.
        sql = f"""SELECT key, number FROM notifications_uploadrow WHERE key IS NOT NULL
            AND {dialect.among("key", "keys")} AND COALESCE(upload_id = %(upload)s, false)"""
        with dialect.working():
            self.seen = dict(dialect.run(sql, keys=keys, upload=self.upload.pk))
        bare = {
            (self.upload.tenant_id, e.person["id"]) for e in entries if e.person.keys() == {"id"}
        }
        self.stored = {row.key for row in recipients(bare)}

    def judge(self, entry: Entry) -> Any:
        key, header = entry.person.get("id"), self.entries.sources["id"].header
        if key is None:
            return entry.refuse("The row has no id.", header)
        if self._is_stray(entry):
            return entry.refuse("No recipient has this id, and the row describes nobody.", header)
        if (first := self.seen.setdefault(key, entry.number)) != entry.number:
            return entry.refuse(f"Row {first} has the same id.", header)
        data = {name: cell for name, cell in entry.data.items() if name not in self.own}
        return entry.person | {"data": data}

    def _is_stray(self, entry: Entry) -> bool:
        """A total or a note under the table must not become a recipient."""
        lacks_all = len(entry.data) == 1 < len(self.entries.columns)
        return (
            len(entry.person) == 1
            and (lacks_all or len(self.own) > 1)
            and entry.person["id"] not in self.stored
        )


def store(upload: Upload, people: list[dict[str, Any]], now: datetime) -> None:
    """Create or update recipients. What a row does not give is left as it is."""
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
    for old in stored.values("key", *_Changed.__struct_fields__):
        said = given[old.pop("key")]
        new: dict[str, Any] = {**old, **said, "id": old["id"], "data": old["data"] | said["data"]}
        if new != old:
            new["data"] = jsontext.dumps(new["data"])
            changes.append(_Changed(**new))
    dialect.update(Recipient, changes)
