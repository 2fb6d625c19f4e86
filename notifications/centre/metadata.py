"""What a notification is about, extracted in one place for every channel."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from msgspec import Struct

from notifications.centre import sql
from notifications.delivery.jobs import read_step
from notifications.recipients.hiding import without_links
from tenants import jsontext

LONGEST_TITLE = 200
LONGEST_VALUE = 1000
MOST_FIELDS = 100
# Of one message, and of one event's data.
MOST_CHARACTERS = 50_000
MOST_VALUES = 5000


class EventData(Struct):
    # The top-level scalars, and the text of all that is nested.
    fields: dict[str, Any]
    nested: str


class About(Struct):
    # One for each delivery; what they say of the notification and its event is the same.
    rows: list[sql.Row]
    title: str
    addresses: list[str]
    templates: list[str]
    data: EventData
    texts: list[str]

    def metadata(self) -> dict[str, Any]:
        return {
            "addresses": self.addresses,
            "title": self.title,
            "templates": self.templates,
            "source": self.rows[0].source,
            "data": self.data.fields,
        }


def describe(ids: list[str]) -> Iterator[About]:
    """Those of the notifications that exist."""
    event_id, data = "", EventData({}, "")
    for _, group in groupby(sql.rows_of(ids), attrgetter("id")):
        rows = list(group)
        # An event's notifications are neighbours, so its data is read once for them all.
        if rows[0].event_id != event_id:
            event_id, data = rows[0].event_id, _event_data(rows[0])
        yield _about(rows, data)


def spelled(value: Any) -> str:
    return str(value) if type(value) in (str, int) else jsontext.dumps(value)


def _about(rows: list[sql.Row], data: EventData) -> About:
    subject = opening = ""
    addresses, templates, texts = {}, {}, []
    for row in rows:
        step = read_step(row.step)
        addresses[row.address] = templates[
            step.get("template") or step.get("whatsapp_template")
        ] = 1
        if row.sensitive or row.content == "":
            continue
        content = jsontext.loads(row.content or sql.whole_content(row.delivery_id))
        said = [
            without_links(content.get(part, "")[:MOST_CHARACTERS])
            for part in ("subject", "text", "url")
        ]
        subject, opening = subject or said[0], opening or said[1]
        texts += said
    title = subject or opening.lstrip().partition("\n")[0] or rows[0].type
    return About(
        rows,
        title[:LONGEST_TITLE],
        list(filter(None, addresses)),
        list(filter(None, templates)),
        data,
        texts,
    )


def _event_data(row: sql.Row) -> EventData:
    if row.sensitive:
        return EventData({}, "")
    data = jsontext.loads(row.data or sql.whole_data(row.event_id))
    fields: dict[str, Any] = {}
    rest = [] if type(data) is dict else [data]
    for name, value in data.items() if type(data) is dict else ():
        is_long = type(value) is str and len(value) > LONGEST_VALUE
        if type(value) in (dict, list) or is_long or len(fields) == MOST_FIELDS:
            rest.append(value)
        elif value is not None:
            fields[name] = value
    nested = " ".join(islice(_scalars(rest), MOST_VALUES)) if rest else ""
    return EventData(fields, nested[:MOST_CHARACTERS])


def _scalars(value: Any) -> Iterator[str]:
    if type(value) in (dict, list):
        for inner in value.values() if type(value) is dict else value:
            yield from _scalars(inner)
    elif value is not None:
        yield spelled(value)
