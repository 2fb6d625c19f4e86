"""Keeps the sockets of one process up to date with the database.

No message passes through Redis or a channel layer, whose groups expire and whose queues drop what
does not fit. On a ring, and every second, the hub reads the head of each feed that is followed,
checks the access of those whose grounds have changed, and reads a page for each subscription that
is behind. A socket gets its next page only when it has taken the last, so a slow one costs a page.
Nothing past the head is read, so nobody hears what was committed after they lost access.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from django.db import Error, connection

from notifications.centre.live import access, bell, feeds
from notifications.centre.live.session import Session
from notifications.sql import inboxes

logger = logging.getLogger(__name__)
T = TypeVar("T")

LOOK_SECONDS = 1
# In one round, so that a tenant with many sockets does not hold up the others by changing a rule.
MOST_CHECKS = 200


class Database:
    """One thread, and so one connection."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        def guarded() -> T:
            try:
                return work(*arguments)
            except Error:
                # The connection may have died while it was idle, and the work only reads.
                connection.close()
                return work(*arguments)

        return await asyncio.wrap_future(self._thread.submit(guarded))


class Hub:
    def __init__(self) -> None:
        self.sessions: set[Session] = set()
        # Apart from the rounds, so that a crowd at the door does not delay those inside.
        self.door = Database("socket-door")
        self._reader = Database("socket-hub")
        self._standings: dict[Session, Any] = {}
        self._standings_at = 0.0
        self._wanted = asyncio.Event()
        self.wake = self._wanted.set
        loop = asyncio.get_running_loop()
        self._task = loop.create_task(self._run())
        bell.listen(lambda: loop.is_closed() or loop.call_soon_threadsafe(self.wake))

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await self._wanted.wait()
            self._wanted.clear()
            began = time.monotonic()
            try:
                await self._round(list(self.sessions))
            except Error as error:
                logger.warning("Sockets wait for the database: %s", error)
                await asyncio.sleep(LOOK_SECONDS)
            except Exception:
                logger.exception("Updating the sockets failed")
                await asyncio.sleep(LOOK_SECONDS)
            # Under a flood, leave requests half of the process.
            await asyncio.sleep(min(time.monotonic() - began, 0.1))

    async def _round(self, sessions: list[Session]) -> None:
        if not sessions:
            self._standings.clear()
            return
        await self._read_standings(sessions)
        tenant_ids = {t for session in sessions for t in session.listener.tenants}
        found = await self._reader.run(inboxes.heads, tenant_ids)
        allowed = await self._allowed(sessions, {t: version for t, (version, _) in found.items()})
        await self._update(allowed, {t: head for t, (_, head) in found.items()})

    async def _read_standings(self, sessions: list[Session]) -> None:
        if time.monotonic() - self._standings_at > LOOK_SECONDS / 2:
            found = await self._reader.run(access.standings, [s.listener for s in sessions])
            self._standings = dict(zip(sessions, found, strict=True))
            self._standings_at = time.monotonic()

    async def _allowed(self, sessions: list[Session], versions: dict[int, int]) -> list[Session]:
        """The sessions whose access is known to hold. Those who have lost it are ended."""
        grounds = {
            s: (self._standings.get(s), [versions.get(t) for t in s.listener.tenants])
            for s in sessions
        }
        doubted = [s for s in sessions if s.grounds != grounds[s]]
        if len(doubted) > MOST_CHECKS:
            doubted = sorted(doubted, key=lambda s: s.checked_at)[:MOST_CHECKS]
            self.wake()
        if doubted:
            found = await self._reader.run(access.listeners, {s.credentials for s in doubted})
            for session in doubted:
                if found[session.credentials] == session.listener:
                    session.grounds, session.checked_at = grounds[session], time.monotonic()
                else:
                    session.end("This token's access has changed or ended.")
        return [s for s in sessions if s.grounds == grounds[s]]

    async def _update(self, sessions: list[Session], heads: dict[int, int]) -> None:
        behind = [(s, *entry) for s in sessions if not s.outbox for entry in s.behind(heads)]
        if not behind:
            return
        news = await self._reader.run(feeds.read_news, {place for *_, place in behind}, heads)
        for session, subscription, place in behind:
            session.hear(subscription, place.tenant_id, news[place])


@cache
def hub() -> Hub:
    """Made on the process's event loop, by its first socket."""
    return Hub()
