"""Keeps the sockets of one process up to date with the database.

Messages do not pass through Redis or a channel layer, whose groups expire and whose full queues
drop messages. On each wake-up, and every second, the hub polls:
1. It reads the head (the latest number) of each feed that a socket follows.
2. It checks access again for sessions whose membership or tenant version has changed.
3. It reads one page for each subscription that is behind, once its previous page is written. So a
   slow socket holds only one page in memory.
It reads nothing past the head, so nobody receives what was committed after they lost access.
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

from notifications.inbox.live import access, feeds, pubsub
from notifications.inbox.live.session import Session
from notifications.sql import inboxes

logger = logging.getLogger(__name__)
T = TypeVar("T")

POLL_SECONDS = 1
# Per poll. A rule change rechecks all of a tenant's sockets, which must not delay other tenants.
MAX_ACCESS_CHECKS = 200


class DatabaseThread:
    """Runs read-only queries on one thread, and so on one database connection."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        def run_with_retry() -> T:
            try:
                return work(*arguments)
            except Error:
                # The connection may have died while it was idle, and the work only reads.
                connection.close()
                return work(*arguments)

        return await asyncio.wrap_future(self._thread.submit(run_with_retry))


class Hub:
    def __init__(self) -> None:
        self.sessions: set[Session] = set()
        # A separate thread, so that many new connections do not delay updates to existing ones.
        self.auth_thread = DatabaseThread("socket-auth")
        self._reader = DatabaseThread("socket-hub")
        self._memberships: dict[Session, Any] = {}
        self._memberships_at = 0.0
        self._wakeup = asyncio.Event()
        self.wake = self._wakeup.set
        loop = asyncio.get_running_loop()
        self._task = loop.create_task(self._run())
        pubsub.listen(lambda: loop.is_closed() or loop.call_soon_threadsafe(self.wake))

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._wakeup.wait()
            self._wakeup.clear()
            started = time.monotonic()
            try:
                await self._poll(list(self.sessions))
            except Error as error:
                logger.warning("Sockets wait for the database: %s", error)
                await asyncio.sleep(POLL_SECONDS)
            except Exception:
                logger.exception("Updating the sockets failed")
                await asyncio.sleep(POLL_SECONDS)
            # Under heavy load, leave half of the process's time for HTTP requests.
            await asyncio.sleep(min(time.monotonic() - started, 0.1))

    async def _poll(self, sessions: list[Session]) -> None:
        if not sessions:
            self._memberships.clear()
            return
        await self._read_memberships(sessions)
        tenant_ids = {t for session in sessions for t in session.listener.tenants}
        found = await self._reader.run(inboxes.heads, tenant_ids)
        allowed = await self._authorize(sessions, {t: version for t, (version, _) in found.items()})
        await self._update(allowed, {t: head for t, (_, head) in found.items()})

    async def _read_memberships(self, sessions: list[Session]) -> None:
        if time.monotonic() - self._memberships_at > POLL_SECONDS / 2:
            found = await self._reader.run(access.read_memberships, [s.listener for s in sessions])
            self._memberships = dict(zip(sessions, found, strict=True))
            self._memberships_at = time.monotonic()

    async def _authorize(self, sessions: list[Session], versions: dict[int, int]) -> list[Session]:
        """Returns the sessions whose access is verified. Ends those that have lost access."""
        states = {
            s: (self._memberships.get(s), [versions.get(t) for t in s.listener.tenants])
            for s in sessions
        }
        to_check = [s for s in sessions if s.access_state != states[s]]
        if len(to_check) > MAX_ACCESS_CHECKS:
            to_check = sorted(to_check, key=lambda s: s.checked_at)[:MAX_ACCESS_CHECKS]
            self.wake()
        if to_check:
            credentials = {s.credentials for s in to_check}
            found = await self._reader.run(access.authenticate_all, credentials)
            for session in to_check:
                if found[session.credentials] == session.listener:
                    session.access_state, session.checked_at = states[session], time.monotonic()
                else:
                    session.end("This token's access has changed or ended.")
        return [s for s in sessions if s.access_state == states[s]]

    async def _update(self, sessions: list[Session], heads: dict[int, int]) -> None:
        behind = [(s, *entry) for s in sessions if not s.outbox for entry in s.find_behind(heads)]
        if not behind:
            return
        positions = {position for *_, position in behind}
        pages = await self._reader.run(feeds.read_pages, positions, heads)
        for session, subscription, position in behind:
            session.enqueue(subscription, position.tenant_id, pages[position])


@cache
def hub() -> Hub:
    """Returns the process's hub. The first socket creates it, on the running event loop."""
    return Hub()
