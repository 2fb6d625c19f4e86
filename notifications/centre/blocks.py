"""Keeps entries in blocks.

The full-text index holds blocks, not notifications. Messages from one template share nearly all
their words, so a block costs little more to index than what is particular to each, and a common
word has few rows to read. A search finds blocks there, then reads their entries for the exact
answer. A tenant's latest entries stay loose, and are always read, until enough have gathered.

Call these in a transaction that holds the index's lock.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from notifications.centre import sql
from notifications.centre.entries import BETWEEN, kind_of
from notifications.centre.sql import Entry
from notifications.centre.words import terms
from notifications.models import SearchBlock, SearchEntry
from notifications.sql import dialect

LOOSE = 0
MOST_LOOSE = 256
MOST_ENTRIES = 64
# With their pairs, the terms must fit in a tsvector's megabyte.
MOST_BYTES = 250_000


def tenant_term(tenant_id: int) -> str:
    return f"_t{tenant_id}"


def replace(old: list[Entry], new: list[Entry]) -> None:
    """Remove entries, leaving none of their words behind, and add others."""
    adding = _by_tenant(new)
    if old:
        sql.delete_entries([entry.id for entry in old])
    for tenant_id, removed in _by_tenant(old).items():
        if blocks := list({entry.block for entry in removed} - {LOOSE}):
            adding[tenant_id] += _take(tenant_id, blocks)
            SearchBlock.objects.filter(pk__in=blocks).delete()
    for tenant_id, loose in sql.loose_counts(list(adding)).items():
        if loose + len(adding[tenant_id]) >= MOST_LOOSE:
            adding[tenant_id] += _take(tenant_id, [LOOSE]) if loose else []
            _seal(tenant_id, adding[tenant_id])
    dialect.insert(SearchEntry, [entry for entries in adding.values() for entry in entries])


def _by_tenant(entries: Iterable[Entry]) -> defaultdict[int, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.tenant_id].append(entry)
    return grouped


def _take(tenant_id: int, blocks: list[int]) -> list[Entry]:
    entries = sql.entries_in(tenant_id, blocks)
    sql.delete_entries([entry.id for entry in entries])
    for entry in entries:
        entry.block = LOOSE
    return entries


def _seal(tenant_id: int, entries: list[Entry]) -> None:
    # Like with like, so that a block which holds two terms usually has an entry with both.
    entries.sort(key=lambda entry: (kind_of(entry), entry.id))
    groups = list(_groups(entries))
    blocks = SearchBlock.objects.bulk_create(_block(tenant_id, group) for group in groups)
    for block, group in zip(blocks, groups, strict=True):
        for entry in group:
            entry.block = block.pk


def _groups(entries: list[Entry]) -> Iterator[list[Entry]]:
    group: list[Entry] = []
    size = 0
    for entry in entries:
        own = len(entry.words.encode())
        if len(group) == MOST_ENTRIES or size + own > MOST_BYTES:
            yield group
            group, size = [], 0
        group.append(entry)
        size += own
    yield group


def _block(tenant_id: int, entries: list[Entry]) -> SearchBlock:
    ids = [entry.id for entry in entries]
    parts = {part for entry in entries for part in entry.words.split(BETWEEN)}
    held = " ".join([tenant_term(tenant_id), *terms(parts)])
    return SearchBlock(tenant_id=tenant_id, oldest=min(ids), newest=max(ids), terms=f" {held} ")
