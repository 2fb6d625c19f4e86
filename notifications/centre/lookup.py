"""Reads the index newest first, and no further back than a page needs."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from uuid import UUID

from notifications.centre import sql
from notifications.centre.blocks import LOOSE, tenant_term
from notifications.centre.words import terms

# The full-text index reads every block that holds a term, so the latest blocks are first tried
# one by one, in these steps. What they do not fill a page with is rare enough to look up.
RECENT_STEPS = (32, 224)
LOOKED_UP = 500
# The longest terms of a long query narrow it enough.
MOST_TERMS = 24
LAST_ID = UUID(int=2**128 - 1)


def newest(tenant_id: int, phrases: list[str], floor: UUID, before: UUID, count: int) -> list[UUID]:
    """The ids, from `floor` up to `before`, of the newest entries that hold all the phrases."""
    low, high = sql.spelled_id(floor), sql.spelled_id(before)
    blocks = _blocks(tenant_id, phrases, low, high)
    found: list[str] = []
    reading, step = [LOOSE], 4
    while reading:
        matches = sql.matching_in(tenant_id, reading, phrases)
        found = nlargest(count, [*found, *(match for match in matches if low <= match < high)])
        # Blocks overlap in time, so a full page may still have a newer match in the next one.
        needed = found[-1] if len(found) == count else low
        reading = [block for block, last in islice(blocks, step) if last >= needed]
        step = min(step * 2, 256)
    return list(map(UUID, found))


def holding(ids: list[UUID], readings: list[list[str]]) -> list[UUID]:
    """Those of the notifications that hold all the phrases of some reading."""
    return [
        UUID(entry.id)
        for entry in sql.entries(list(map(sql.spelled_id, ids)))
        if any(all(f" {phrase} " in entry.words for phrase in phrases) for phrases in readings)
    ]


def _blocks(tenant_id: int, phrases: list[str], low: str, high: str) -> Iterator[tuple[int, str]]:
    """The blocks that may hold a match, with the newest id of each, newest first."""
    wanted = [*nlargest(MOST_TERMS, terms(phrases), key=len), tenant_term(tenant_id)]
    steps = iter(RECENT_STEPS)
    after, looked_up = sql.spelled_id(LAST_ID), LOOKED_UP
    while True:
        if limit := next(steps, 0):
            read = sql.next_blocks
        else:
            read, limit, looked_up = sql.blocks_holding, looked_up, looked_up * 4
        rows = read(wanted, tenant=tenant_id, floor=low, before=high, after=after, limit=limit)
        yield from ((block, last) for block, last, holds in rows if holds)
        if len(rows) < limit:
            return
        after = rows[-1][1]
