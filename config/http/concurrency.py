"""Limits each tenant's concurrent requests, so that they cannot hold every thread.

No list of slow routes could be complete, so every API or admin request except intake needs a slot
of its group, which is usually its tenant. Intake has limits of its own, and is never refused here.
A request waits on the event loop, where it holds no thread.
"""

import asyncio
import math
import re
from collections.abc import AsyncIterator
from concurrent.futures import Executor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import Error, close_old_connections
from django.http import parse_cookie
from rest_framework.exceptions import Throttled

from config.http.slots import NoSlot, Slots
from tenants.accounts.sessions import SessionStore
from tenants.models import Member

# A web process's threads. Each keeps a database connection.
WEB_THREADS = 8
MAX_REQUESTS_PER_TENANT = 3
THREADS_RESERVED_FOR_INTAKE = 2
SLOTS_RESERVED_FOR_IDLE_TENANTS = 2
# One tenant's intake requests at a time, by the most bytes in the body. Small ones share a commit
# and end together, so the next must be queued already or the threads would idle. Large ones only
# compete for the interpreter, and slow every other thread down.
MAX_INTAKE_REQUESTS = {4 * 1024: 3 * WEB_THREADS, 16 * 1024: 4, 64 * 1024: 2, math.inf: 1}

_TENANT_PATH = re.compile(r"/api/v1/tenants/([^/]+)/(.*)", re.DOTALL)
# A callback's URL does not name its tenant, so each config counts by itself.
_INTAKE_PATH = re.compile(
    r"/api/v1/tenants/([^/]+)/(?:events|events/batch|send)"
    r"|/webhooks/([^/]+)/ingest(?:/[^/]+)?|(/callbacks/[^/]+)"
)
# The routes that stop a flood of requests.
_UNLIMITED_ROUTES = re.compile(r"PATCH suspend|\w+ api-keys(/\d+)?")

_intake_slots: WeakValueDictionary[tuple[str, float], asyncio.Semaphore] = WeakValueDictionary()
_slots = Slots(
    total=WEB_THREADS - THREADS_RESERVED_FOR_INTAKE,
    per_group=MAX_REQUESTS_PER_TENANT,
    reserved=SLOTS_RESERVED_FOR_IDLE_TENANTS,
)


def api_slot(scope: Any, body_bytes: int) -> AbstractAsyncContextManager[None]:
    """Return what an API request must hold while it runs."""
    if scope["method"] == "POST" and (match := _INTAKE_PATH.fullmatch(scope["path"])):
        return _intake_slot(match[1] or match[2] or match[3], body_bytes)
    match = _TENANT_PATH.match(scope["path"])
    if not match or _UNLIMITED_ROUTES.fullmatch(f"{scope['method']} {match[2]}"):
        return nullcontext()
    return slot(match[1])


def _intake_slot(group: str, body_bytes: int) -> asyncio.Semaphore:
    """The thread pool's queue then holds only a few requests of each tenant, so all take turns."""
    size = next(size for size in MAX_INTAKE_REQUESTS if body_bytes <= size)
    if (semaphore := _intake_slots.get((group, size))) is None:
        semaphore = _intake_slots[group, size] = asyncio.Semaphore(MAX_INTAKE_REQUESTS[size])
    return semaphore


async def admin_group(scope: Any, threads: Executor) -> str | None:
    if not scope["path"].startswith("/admin/"):
        return None
    cookies = b"; ".join([value for name, value in scope["headers"] if name == b"cookie"])
    key = parse_cookie(cookies.decode("latin1")).get(settings.SESSION_COOKIE_NAME)
    return await asyncio.wrap_future(threads.submit(_session_group, key)) if key else None


def _session_group(key: str) -> str:
    """Return the user's tenant. Operators and members of several tenants get separate groups."""
    close_old_connections()
    try:
        user_id = SessionStore(key).get(SESSION_KEY)
        members = Member.objects.with_access().filter(user=user_id, user__is_superuser=False)
        return " ".join(sorted(members.values_list("tenant__slug", flat=True))) or f"/{user_id}"
    except Error:
        # The request itself will get the same error, and report it.
        return "/"


@asynccontextmanager
async def slot(group: str) -> AsyncIterator[None]:
    """Hold one of the group's slots. Raise Throttled if none becomes free in time."""
    seconds = settings.TIDINGS_MAX_TURN_WAIT_SECONDS
    try:
        async with _slots.hold(group, seconds):
            yield
    except NoSlot:
        detail = f"Earlier requests kept this one waiting for {seconds:g} s."
        raise Throttled(max(seconds, 1), detail) from None
