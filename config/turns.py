"""Keeps a tenant's slow requests, such as test sends and previews, from holding every thread.

No list of slow routes could be complete, so all of a tenant's requests take turns, in the API and
the admin alike, except those that bring in events. A request waits on the event loop, where it
holds no thread.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from concurrent.futures import Executor
from contextlib import asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import Error, close_old_connections
from django.http import parse_cookie
from rest_framework.exceptions import Throttled

from tenants.accounts.sessions import SessionStore
from tenants.models import Member

# A web process's threads. Each keeps a database connection.
THREADS = 8
FOR_ONE_TENANT = 3
KEPT_FOR_INTAKE = 2

_TENANT_PATH = re.compile(r"/api/v1/tenants/([^/]+)/(.*)", re.DOTALL)
# Intake, and the ways to stop a flood.
_NEVER_WAITS = re.compile(r"POST (events|events/batch|send)|PATCH suspend|\w+ api-keys(/\d+)?")

_shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
_all_shares = asyncio.Semaphore(THREADS - KEPT_FOR_INTAKE)


def api_share(scope: Any) -> str | None:
    """The share in which a request takes its turn; None if it needs none."""
    found = _TENANT_PATH.match(scope["path"])
    if not found or _NEVER_WAITS.fullmatch(f"{scope['method']} {found[2]}"):
        return None
    return found[1]


async def admin_share(scope: Any, threads: Executor) -> str | None:
    if not scope["path"].startswith("/admin/"):
        return None
    sent = b"; ".join([value for name, value in scope["headers"] if name == b"cookie"])
    key = parse_cookie(sent.decode("latin1")).get(settings.SESSION_COOKIE_NAME)
    return await asyncio.wrap_future(threads.submit(_share_of_session, key)) if key else None


def _share_of_session(key: str) -> str:
    """A member of one tenant uses its share. Those of several, and operators, stand apart."""
    close_old_connections()
    try:
        user_id = SessionStore(key).get(SESSION_KEY)
        members = Member.objects.joined().filter(user=user_id, user__is_superuser=False)
        return " ".join(sorted(members.values_list("tenant__slug", flat=True))) or f"/{user_id}"
    except Error:
        # The request itself will meet the same error, and report it.
        return "/"


@asynccontextmanager
async def turn(name: str) -> AsyncIterator[None]:
    """Throttled if the share stays full for too long."""
    share = _shares.setdefault(name, asyncio.Semaphore(FOR_ONE_TENANT))
    seconds = settings.TIDINGS_MAX_TURN_WAIT_SECONDS
    try:
        async with asyncio.timeout(seconds):
            await share.acquire()
    except TimeoutError:
        detail = f"The tenant's earlier requests kept this one waiting for {seconds:g} s."
        raise Throttled(max(seconds, 1), detail) from None
    try:
        async with _all_shares:
            yield
    finally:
        share.release()
