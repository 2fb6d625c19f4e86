"""Reads from the stored inboxes the messages that a subscription has not yet received."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from notifications.inbox.items import serialize_item
from notifications.inbox.live.stomp import StompError
from notifications.recipients.redaction import redact_bytes
from notifications.sql import inboxes
from tenants import jsontext

# The most notifications that wait in memory for one subscription in one tenant.
PAGE_SIZE = 50


class Position(NamedTuple):
    """The last feed number received for one inbox, or for the tenant if `recipient` is None."""

    tenant_id: int
    slug: str
    recipient: str | None
    number: int


@dataclass(slots=True)
class FeedPage:
    last_number: int
    # Each message's number and body, in order.
    messages: list[tuple[int, bytes]] = field(default_factory=list)


def format_cursor(numbers: dict[int, int]) -> str:
    return ",".join(f"{tenant_id}.{number}" for tenant_id, number in numbers.items())


def parse_cursor(cursor: str) -> dict[int, int]:
    parts = [re.fullmatch(r"([0-9]{1,18})\.([0-9]{1,18})", part) for part in cursor.split(",")]
    if not all(parts):
        raise StompError("since must be the cursor header of an earlier frame.")
    return {int(part[1]): int(part[2]) for part in parts if part}


def read_pages(positions: Iterable[Position], heads: dict[int, int]) -> dict[Position, FeedPage]:
    """Reads the next page for each position. Inboxes at the same number share their queries."""
    pages: dict[Position, FeedPage] = {}
    groups: dict[tuple[int, int], list[Position]] = {}
    for position in positions:
        if position.recipient is None:
            pages[position] = _read_tenant_page(position, heads[position.tenant_id])
        else:
            groups.setdefault((position.tenant_id, position.number), []).append(position)
    for (tenant_id, _), group in groups.items():
        pages.update(_read_inbox_pages(group, heads[tenant_id]))
    return pages


def _read_tenant_page(position: Position, head: int) -> FeedPage:
    items = inboxes.arrivals_in_tenant(position.tenant_id, position.number, head, PAGE_SIZE)
    page = _build_page(items, head, {"tenant": position.slug})
    # Redacted, because members of every role share this feed.
    page.messages = [(number, redact_bytes(body)) for number, body in page.messages]
    return page


def _read_inbox_pages(positions: list[Position], head: int) -> Iterator[tuple[Position, FeedPage]]:
    tenant_id, slug, _, after = positions[0]
    keys = [position.recipient or "" for position in positions]
    changed = {row.recipient: row for row in inboxes.changed_after(tenant_id, keys, after)}
    items: dict[int, list[inboxes.Item]] = {row.id: [] for row in changed.values()}
    for item in inboxes.arrivals_in_inboxes(items, after, head, PAGE_SIZE):
        items[item.inbox_id].append(item)
    for position, key in zip(positions, keys, strict=True):
        if not (row := changed.get(key)):
            yield position, FeedPage(head)
            continue
        fields = {"tenant": slug, "recipient": key, "unread_count": row.unread_count}
        page = _build_page(items[row.id], head, fields)
        if after < row.marked <= page.last_number:
            page.messages.append((row.marked, jsontext.encode({"kind": "changed", **fields})))
        page.messages.sort()
        yield position, page


def _build_page(items: list[inboxes.Item], head: int, fields: dict[str, Any]) -> FeedPage:
    page = FeedPage(max(item.arrival for item in items) if len(items) == PAGE_SIZE else head)
    for item in items:
        body = {"kind": "notification", "recipient": item.recipient, **fields}
        page.messages.append((item.arrival, jsontext.encode(body | serialize_item(item))))
    return page
