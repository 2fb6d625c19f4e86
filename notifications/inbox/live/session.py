"""The state of one connected client: its identity, subscriptions and outgoing frames."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from notifications.inbox.live.access import Credentials, Listener
from notifications.inbox.live.feeds import FeedPage, Position, format_cursor, parse_cursor
from notifications.inbox.live.stomp import Frame, StompError

QUEUE = "/user/queue/notifications"
TOPIC_PREFIX = "/topic/tenant/"
MAX_SUBSCRIPTIONS = 100


@dataclass(slots=True)
class Subscription:
    id: str
    destination: str
    recipient: str | None
    # The last feed number that it has received, by tenant id.
    numbers: dict[int, int]


class Session:
    def __init__(
        self,
        credentials: Credentials,
        listener: Listener,
        heads: dict[int, int],
        end: Callable[[str], None],
    ) -> None:
        self.credentials, self.listener, self.end = credentials, listener, end
        # Where a subscription starts. Set at CONNECT, so SUBSCRIBE needs no receipt.
        self.heads = heads
        self.subscriptions: dict[str, Subscription] = {}
        self.outbox: deque[Frame] = deque()
        self.has_frames = asyncio.Event()
        # The membership and tenant versions at the last access check, and the time of that check.
        self.access_state: Any = None
        self.checked_at = 0.0

    def subscribe(self, id: str, destination: str, since: str | None) -> None:
        if id in self.subscriptions:
            raise StompError("This subscription id is in use.")
        if len(self.subscriptions) >= MAX_SUBSCRIPTIONS:
            raise StompError(f"The limit is {MAX_SUBSCRIPTIONS} subscriptions.")
        recipient, tenant_ids = self._resolve_destination(destination)
        start = parse_cursor(since) if since else self.heads
        # A cursor is ahead of the feed if the database was restored from a backup.
        numbers = {t: min(start.get(t, 0), self.heads[t]) for t in tenant_ids}
        self.subscriptions[id] = Subscription(id, destination, recipient, numbers)

    def _resolve_destination(self, destination: str) -> tuple[str | None, list[int]]:
        listener = self.listener
        if destination == QUEUE:
            return listener.recipient, list(listener.tenants)
        if not destination.startswith(TOPIC_PREFIX):
            raise StompError(f"The destinations are {QUEUE} and {TOPIC_PREFIX}{{slug}}.")
        named = [t for t, slug in listener.tenants.items() if TOPIC_PREFIX + slug == destination]
        if not (named and listener.is_member):
            raise StompError("Only a tenant's members may follow its topic.")
        return None, named

    def find_behind(self, heads: dict[int, int]) -> Iterator[tuple[Subscription, Position]]:
        for subscription in self.subscriptions.values():
            for tenant_id, number in subscription.numbers.items():
                if number < heads.get(tenant_id, 0):
                    slug = self.listener.tenants[tenant_id]
                    yield subscription, Position(tenant_id, slug, subscription.recipient, number)

    def enqueue(self, subscription: Subscription, tenant_id: int, page: FeedPage) -> None:
        for number, body in page.messages:
            subscription.numbers[tenant_id] = number
            headers = {
                "subscription": subscription.id,
                "destination": subscription.destination,
                "message-id": f"{tenant_id}.{number}",
                "cursor": format_cursor(subscription.numbers),
                "content-type": "application/json",
            }
            self.outbox.append(Frame("MESSAGE", headers, body))
            self.has_frames.set()
        subscription.numbers[tenant_id] = page.last_number
        self.heads[tenant_id] = max(self.heads[tenant_id], page.last_number)
