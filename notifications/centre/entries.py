"""A notification's entry in the index: its facets, then the words of each of its parts."""

from collections.abc import Iterator

from channels_app.messages import Channel
from notifications.centre.metadata import MOST_CHARACTERS, About, describe, spelled
from notifications.centre.sql import Entry
from notifications.centre.words import BREAK, facet, words

BETWEEN = f" {BREAK} "


class _Words(dict[str, str]):
    """The notifications of a batch share most of their parts."""

    def __missing__(self, text: str) -> str:
        found = words(text)
        if len(text) < 5000:
            self[text] = found
        return found


def entries_for(ids: list[str]) -> Iterator[Entry]:
    known = _Words()
    for about in describe(ids):
        parts = dict.fromkeys(map(known.__getitem__, filter(None, _texts(about))))
        said = BETWEEN.join([*_facets(about), *filter(None, parts)])
        if len(said) > MOST_CHARACTERS:
            said = said[:MOST_CHARACTERS].rpartition(" ")[0]
        yield Entry(about.rows[0].id, about.rows[0].tenant_id, 0, f" {said} ")


def kind_of(entry: Entry) -> str:
    """Entries of one kind are worded alike."""
    return entry.words[: entry.words.find(BETWEEN)]


def filter_facet(name: str, value: str) -> str:
    """The word that a list's filter looks for."""
    return facet(name, value.lower() if name == "address" else value)


def _facets(about: About) -> tuple[str, str]:
    first = about.rows[0]
    kind = [facet("type", first.type), facet("source", first.source)]
    kind.append(facet("category", first.category))
    kind += dict.fromkeys([facet("channel", row.channel) for row in about.rows if row.channel])
    kind += [facet("template", template) for template in about.templates]
    own = [facet("recipient", first.recipient or "")]
    own += [filter_facet("address", address) for address in about.addresses]
    own += [facet(f"data.{name}", spelled(value)) for name, value in about.data.fields.items()]
    return " ".join(kind), " ".join(own)


def _texts(about: About) -> list[str | None]:
    first = about.rows[0]
    return [
        first.recipient,
        *about.addresses,
        first.type,
        first.source,
        *about.templates,
        *map(spelled, about.data.fields.values()),
        *about.texts,
        # A webhook sends the whole of the event's data.
        *(about.data.nested for row in about.rows if row.channel == Channel.WEBHOOK),
    ]
