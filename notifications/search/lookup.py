"""Reads the index newest first, and no further back than a page needs."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from uuid import UUID

from notifications.search import sql
from notifications.search.blocks import NO_BLOCK, tenant_term
from notifications.search.words import terms

# A full-text lookup reads every block that has a term. So the latest blocks are scanned first, in
# batches of these sizes. If they do not fill a page, the terms are rare and the lookup is cheap.
SCAN_BATCH_SIZES = (32, 224)
LOOKUP_BATCH_SIZE = 500
# The longest terms of a long query narrow it enough.
MAX_TERMS = 24
LAST_ID = UUID(int=2**128 - 1)


def newest(tenant_id: int, phrases: list[str], floor: UUID, before: UUID, count: int) -> list[UUID]:
    """Returns the newest ids, from `floor` up to `before`, whose entries contain all phrases."""
    low, high = sql.format_id(floor), sql.format_id(before)
    blocks = _blocks(tenant_id, phrases, low, high)
    found: list[str] = []
    to_read, step = [NO_BLOCK], 4
    while to_read:
        matches = sql.matching_in(tenant_id, to_read, phrases)
        found = nlargest(count, [*found, *(match for match in matches if low <= match < high)])
        # Blocks overlap in time, so a full page may still have a newer match in the next one.
        needed = found[-1] if len(found) == count else low
        to_read = [block for block, last in islice(blocks, step) if last >= needed]
        step = min(step * 2, 256)
    return list(map(UUID, found))


def filter_matching(ids: list[UUID], alternatives: list[list[str]]) -> list[UUID]:
    """Returns the notifications that contain all phrases of at least one alternative."""
    return [
        UUID(entry.id)
        for entry in sql.entries(list(map(sql.format_id, ids)))
        if any(all(f" {phrase} " in entry.words for phrase in phrases) for phrases in alternatives)
    ]


def _blocks(tenant_id: int, phrases: list[str], low: str, high: str) -> Iterator[tuple[int, str]]:
    """Yields each block that may contain a match, with its newest id, newest first."""
    required = [*nlargest(MAX_TERMS, terms(phrases), key=len), tenant_term(tenant_id)]
    steps = iter(SCAN_BATCH_SIZES)
    after, lookup_size = sql.format_id(LAST_ID), LOOKUP_BATCH_SIZE
    while True:
        if limit := next(steps, 0):
            read = sql.next_blocks
        else:
            read, limit, lookup_size = sql.look_up_blocks, lookup_size, lookup_size * 4
        rows = read(required, tenant=tenant_id, floor=low, before=high, after=after, limit=limit)
        yield from ((block, last) for block, last, has_terms in rows if has_terms)
        if len(rows) < limit:
            return
        after = rows[-1][1]
