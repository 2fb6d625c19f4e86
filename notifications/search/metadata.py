"""Extracts a notification's title, addresses, templates, text and event data."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from msgspec import Struct

from notifications.recipients.redaction import redact_text
from notifications.rules.steps import parse_step
from notifications.search import sql
from tenants import jsontext

INDEXED_PARTS = ("subject", "text", "url")
MAX_TITLE_LENGTH = 200
MAX_FIELD_LENGTH = 1000
MAX_FIELDS = 100
# These limit the indexed part of one message, and of one event's data.
MAX_TEXT_LENGTH = 50_000
MAX_NESTED_VALUES = 5000


class EventData(Struct):
    # The top-level scalars, and the text of all that is nested.
    fields: dict[str, Any]
    nested: str


class Metadata(Struct):
    # One row per delivery. Their notification and event columns are the same.
    rows: list[sql.Row]
    title: str
    addresses: list[str]
    templates: list[str]
    data: EventData
    texts: list[str]


def read_metadata(ids: list[str]) -> Iterator[Metadata]:
    """Yields the metadata of each notification that still exists."""
    event_id, data = "", EventData({}, "")
    for _, group in groupby(sql.rows_of(ids), attrgetter("id")):
        rows = list(group)
        # An event's notifications are adjacent, so its data is read once for them all.
        if rows[0].event_id != event_id:
            event_id, data = rows[0].event_id, _event_data(rows[0])
        yield _build_metadata(rows, data)


def format_value(value: Any) -> str:
    return str(value) if type(value) in (str, int) else jsontext.dumps(value)


def _build_metadata(rows: list[sql.Row], data: EventData) -> Metadata:
    subject = body = ""
    addresses, templates, texts = [], [], []
    for row in rows:
        if row.channel:
            step = parse_step(row.step)
            addresses.append(row.address)
            templates.append(step.template or step.whatsapp_template)
        if row.sensitive or row.content == "":
            continue
        stored = row.content or sql.read_column("delivery", "content", row.delivery_id)
        content = jsontext.loads(stored)
        parts = [redact_text(content.get(part, "")[:MAX_TEXT_LENGTH]) for part in INDEXED_PARTS]
        subject, body = subject or parts[0], body or parts[1]
        texts += parts
    title = (subject or body.lstrip().partition("\n")[0] or rows[0].type)[:MAX_TITLE_LENGTH]
    return Metadata(rows, title, _distinct(addresses), _distinct(templates), data, texts)


def _distinct(values: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, values)))


def _event_data(row: sql.Row) -> EventData:
    if row.sensitive:
        return EventData({}, "")
    data = jsontext.loads(row.data or sql.read_column("event", "data", row.event_id))
    fields: dict[str, Any] = {}
    rest = [] if type(data) is dict else [data]
    for name, value in data.items() if type(data) is dict else ():
        is_long = type(value) is str and len(value) > MAX_FIELD_LENGTH
        if type(value) in (dict, list) or is_long or len(fields) == MAX_FIELDS:
            rest.append(value)
        elif value is not None:
            fields[name] = value
    nested = " ".join(islice(_scalars(rest), MAX_NESTED_VALUES)) if rest else ""
    return EventData(fields, nested[:MAX_TEXT_LENGTH])


def _scalars(value: Any) -> Iterator[str]:
    if type(value) in (dict, list):
        for inner in value.values() if type(value) is dict else value:
            yield from _scalars(inner)
    elif value is not None:
        yield format_value(value)
