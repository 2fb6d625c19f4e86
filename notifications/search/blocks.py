"""Groups search entries into blocks, and replaces entries in them.

The full-text index holds blocks, not notifications. Messages from one template share nearly all
their words, so a block adds few words per message, and a common word matches few rows. A search
finds blocks in the index, then reads their entries for the exact matches. A tenant's latest entries
are unsealed: they have no block until there are enough of them, and every search reads them.

Call these functions in a transaction that holds the index's lock.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from notifications.models import SearchBlock, SearchEntry
from notifications.search import sql
from notifications.search.entries import SEPARATOR, similarity_key
from notifications.search.sql import Entry
from notifications.search.words import terms
from notifications.sql import dialect

NO_BLOCK = 0
MAX_UNSEALED = 256
MAX_BLOCK_ENTRIES = 64
# A block's terms, including word pairs, must fit in a tsvector, which is limited to 1 MB.
MAX_BLOCK_BYTES = 250_000


def tenant_term(tenant_id: int) -> str:
    return f"_t{tenant_id}"


def replace(old: list[Entry], new: list[Entry]) -> None:
    """Removes the old entries and adds the new. Blocks are rebuilt, so no old word remains."""
    adding = _by_tenant(new)
    if old:
        sql.delete_entries([entry.id for entry in old])
    for tenant_id, removed in _by_tenant(old).items():
        if blocks := list({entry.block for entry in removed} - {NO_BLOCK}):
            adding[tenant_id] += _unseal(tenant_id, blocks)
            SearchBlock.objects.filter(pk__in=blocks).delete()
    for tenant_id, unsealed in sql.count_unsealed(list(adding)).items():
        if unsealed + len(adding[tenant_id]) >= MAX_UNSEALED:
            adding[tenant_id] += _unseal(tenant_id, [NO_BLOCK]) if unsealed else []
            _seal(tenant_id, adding[tenant_id])
    dialect.insert(SearchEntry, [entry for entries in adding.values() for entry in entries])


def _by_tenant(entries: Iterable[Entry]) -> defaultdict[int, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.tenant_id].append(entry)
    return grouped


def _unseal(tenant_id: int, blocks: list[int]) -> list[Entry]:
    entries = sql.entries_in(tenant_id, blocks)
    sql.delete_entries([entry.id for entry in entries])
    for entry in entries:
        entry.block = NO_BLOCK
    return entries


def _seal(tenant_id: int, entries: list[Entry]) -> None:
    # Group similar entries, so that a block with two terms usually has one entry with both.
    entries.sort(key=lambda entry: (similarity_key(entry), entry.id))
    groups = list(_split_into_groups(entries))
    blocks = SearchBlock.objects.bulk_create(_build_block(tenant_id, group) for group in groups)
    for block, group in zip(blocks, groups, strict=True):
        for entry in group:
            entry.block = block.pk


def _split_into_groups(entries: list[Entry]) -> Iterator[list[Entry]]:
    group: list[Entry] = []
    size = 0
    for entry in entries:
        entry_size = len(entry.words.encode())
        if len(group) == MAX_BLOCK_ENTRIES or size + entry_size > MAX_BLOCK_BYTES:
            yield group
            group, size = [], 0
        group.append(entry)
        size += entry_size
    yield group


def _build_block(tenant_id: int, entries: list[Entry]) -> SearchBlock:
    ids = [entry.id for entry in entries]
    parts = {part for entry in entries for part in entry.words.split(SEPARATOR)}
    text = " ".join([tenant_term(tenant_id), *terms(parts)])
    return SearchBlock(tenant_id=tenant_id, oldest=min(ids), newest=max(ids), terms=f" {text} ")
