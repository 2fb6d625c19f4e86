"""What a subscription has yet to hear, read from the stored inboxes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from notifications.centre.inbox import shown
from notifications.centre.live.stomp import StompError
from notifications.recipients.hiding import hide
from notifications.sql import inboxes
from tenants import jsontext

# The most notifications that wait in memory for one subscription in one tenant.
PAGE = 50


class Place(NamedTuple):
    """How far one inbox, or with no recipient the whole tenant, has been heard."""

    tenant_id: int
    slug: str
    recipient: str | None
    number: int


@dataclass(slots=True)
class News:
    reached: int
    # Each message's number and body, in order.
    messages: list[tuple[int, bytes]] = field(default_factory=list)


def write_cursor(numbers: dict[int, int]) -> str:
    return ",".join(f"{tenant_id}.{number}" for tenant_id, number in numbers.items())


def read_cursor(cursor: str) -> dict[int, int]:
    parts = [re.fullmatch(r"([0-9]{1,18})\.([0-9]{1,18})", part) for part in cursor.split(",")]
    if not all(parts):
        raise StompError("since must be the cursor header of an earlier frame.")
    return {int(part[1]): int(part[2]) for part in parts if part}


def read_news(places: Iterable[Place], heads: dict[int, int]) -> dict[Place, News]:
    """All who keep up in a tenant are at the same number, and so share their queries."""
    news: dict[Place, News] = {}
    together: dict[tuple[int, int], list[Place]] = {}
    for place in places:
        if place.recipient is None:
            news[place] = _of_tenant(place, heads[place.tenant_id])
        else:
            together.setdefault((place.tenant_id, place.number), []).append(place)
    for (tenant_id, _), group in together.items():
        news.update(_of_inboxes(group, heads[tenant_id]))
    return news


def _of_tenant(place: Place, head: int) -> News:
    items = inboxes.arrivals_in_tenant(place.tenant_id, place.number, head, PAGE)
    news = _arrivals(items, head, {"tenant": place.slug})
    # Members of every role share this feed.
    return News(news.reached, [(number, hide(body)) for number, body in news.messages])


def _of_inboxes(places: list[Place], head: int) -> Iterator[tuple[Place, News]]:
    tenant_id, slug, _, after = places[0]
    keys = [place.recipient or "" for place in places]
    changed = {row.recipient: row for row in inboxes.changed_after(tenant_id, keys, after)}
    items: dict[int, list[inboxes.Item]] = {row.id: [] for row in changed.values()}
    for item in inboxes.arrivals_in_inboxes(items, after, head, PAGE):
        items[item.inbox_id].append(item)
    for place, key in zip(places, keys, strict=True):
        if not (row := changed.get(key)):
            yield place, News(head)
            continue
        about = {"tenant": slug, "recipient": key, "unread_count": row.unread_count}
        news = _arrivals(items[row.id], head, about)
        if after < row.marked <= news.reached:
            news.messages.append((row.marked, jsontext.encode({"kind": "changed", **about})))
        news.messages.sort()
        yield place, news


def _arrivals(items: list[inboxes.Item], head: int, about: dict[str, Any]) -> News:
    news = News(max(item.arrival for item in items) if len(items) == PAGE else head)
    for item in items:
        body = {"kind": "notification", "recipient": item.recipient, **about, **shown(item)}
        news.messages.append((item.arrival, jsontext.encode(body)))
    return news
