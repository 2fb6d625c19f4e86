"""Builds a notification's search entry: its facets (filter values), then its words."""

import re
from collections.abc import Iterator

from channels_app.messages import Channel
from notifications.search.metadata import MAX_TEXT_LENGTH, Metadata, format_value, read_metadata
from notifications.search.sql import Entry
from notifications.search.words import BREAK, facet, words
from tenants.addresses import whole_address_pattern

SEPARATOR = f" {BREAK} "


class _TokenCache(dict[str, str]):
    """Caches tokenised text, because the notifications of a batch share most of their parts."""

    def __missing__(self, text: str) -> str:
        found = words(text)
        if len(text) < 5000:
            self[text] = found
        return found


def entries_for(ids: list[str]) -> Iterator[Entry]:
    cache = _TokenCache()
    for metadata in read_metadata(ids):
        parts = dict.fromkeys(map(cache.__getitem__, filter(None, _texts(metadata))))
        text = SEPARATOR.join([*_facets(metadata), *filter(None, parts)])
        if len(text) > MAX_TEXT_LENGTH:
            text = text[:MAX_TEXT_LENGTH].rpartition(" ")[0]
        yield Entry(metadata.rows[0].id, metadata.rows[0].tenant_id, 0, f" {text} ")


def similarity_key(entry: Entry) -> str:
    """Returns the entry's first group of facets. Entries that share it have similar text."""
    return entry.words[: entry.words.find(SEPARATOR)]


def filter_facet(name: str, value: str) -> str:
    """Returns the term that a list filter searches for."""
    if name == "category":
        value = value.casefold()
    return facet(name, value.lower() if name == "address" else value)


def _facets(metadata: Metadata) -> tuple[str, str]:
    first = metadata.rows[0]
    shared = [facet("type", first.type), facet("source", first.source)]
    shared.append(filter_facet("category", first.category))
    shared += dict.fromkeys([facet("channel", row.channel) for row in metadata.rows if row.channel])
    shared += [facet("template", template) for template in metadata.templates]
    own = [facet("recipient", first.recipient or "")]
    own += [filter_facet("address", address) for address in _addresses(metadata)]
    own += [facet(f"data.{name}", format_value(v)) for name, v in metadata.data.fields.items()]
    return " ".join(shared), " ".join(own)


def _addresses(metadata: Metadata) -> list[str]:
    """Its deliveries' addresses, and a one-off's other address, which no step may have used."""
    first = metadata.rows[0]
    given = first.audience.removeprefix("to:").split() if first.recipient is None else []
    return list(dict.fromkeys([*map(str.lower, metadata.addresses), *given]))


def has_address(metadata: Metadata, forms: list[str]) -> bool:
    """Whether the notification is to the address, or has the whole of it in its text."""
    if not set(forms).isdisjoint(_addresses(metadata)):
        return True
    pattern = re.compile(whole_address_pattern(forms), re.IGNORECASE)
    texts = (text for text in _texts(metadata) if text and text not in metadata.addresses)
    return any(map(pattern.search, texts))


def _texts(metadata: Metadata) -> list[str | None]:
    first = metadata.rows[0]
    return [
        first.recipient,
        *metadata.addresses,
        first.type,
        first.source,
        *metadata.templates,
        *map(format_value, metadata.data.fields.values()),
        *metadata.texts,
        # A webhook sends the whole of the event's data.
        *(metadata.data.nested for row in metadata.rows if row.channel == Channel.WEBHOOK),
    ]
