"""One connected client: who it is, what it follows, and what waits to be written to it."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from notifications.centre.live.access import Credentials, Listener
from notifications.centre.live.feeds import News, Place, read_cursor, write_cursor
from notifications.centre.live.stomp import Frame, StompError

QUEUE = "/user/queue/notifications"
TOPIC = "/topic/tenant/"
MOST_SUBSCRIPTIONS = 100


@dataclass(slots=True)
class Subscription:
    id: str
    destination: str
    recipient: str | None
    # How far it has heard in each of its tenants.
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
        # Where a subscription starts. Known from CONNECT on, so SUBSCRIBE need await no receipt.
        self.heads = heads
        self.subscriptions: dict[str, Subscription] = {}
        self.outbox: deque[Frame] = deque()
        self.has_frames = asyncio.Event()
        # What its access depended on when it was last checked, and when that was.
        self.grounds: Any = None
        self.checked_at = 0.0

    def subscribe(self, id: str, destination: str, since: str | None) -> None:
        if id in self.subscriptions:
            raise StompError("This subscription id is in use.")
        if len(self.subscriptions) >= MOST_SUBSCRIPTIONS:
            raise StompError(f"The limit is {MOST_SUBSCRIPTIONS} subscriptions.")
        recipient, tenant_ids = self._resolve(destination)
        start = read_cursor(since) if since else self.heads
        # A cursor is ahead of the feed if the database was restored from a backup.
        numbers = {t: min(start.get(t, 0), self.heads[t]) for t in tenant_ids}
        self.subscriptions[id] = Subscription(id, destination, recipient, numbers)

    def _resolve(self, destination: str) -> tuple[str | None, list[int]]:
        listener = self.listener
        if destination == QUEUE:
            return listener.recipient, list(listener.tenants)
        if not destination.startswith(TOPIC):
            raise StompError(f"The destinations are {QUEUE} and {TOPIC}{{slug}}.")
        named = [t for t, slug in listener.tenants.items() if TOPIC + slug == destination]
        if not (named and listener.is_member):
            raise StompError("Only a tenant's members may follow its topic.")
        return None, named

    def behind(self, heads: dict[int, int]) -> Iterator[tuple[Subscription, Place]]:
        for subscription in self.subscriptions.values():
            for tenant_id, number in subscription.numbers.items():
                if number < heads.get(tenant_id, 0):
                    slug = self.listener.tenants[tenant_id]
                    yield subscription, Place(tenant_id, slug, subscription.recipient, number)

    def hear(self, subscription: Subscription, tenant_id: int, news: News) -> None:
        for number, body in news.messages:
            subscription.numbers[tenant_id] = number
            headers = {
                "subscription": subscription.id,
                "destination": subscription.destination,
                "message-id": f"{tenant_id}.{number}",
                "cursor": write_cursor(subscription.numbers),
                "content-type": "application/json",
            }
            self.outbox.append(Frame("MESSAGE", headers, body))
            self.has_frames.set()
        subscription.numbers[tenant_id] = news.reached
        self.heads[tenant_id] = max(self.heads[tenant_id], news.reached)
