"""Receives a request's body before a thread is given to it, so a slow client holds none."""

import asyncio
from contextlib import suppress
from typing import IO, Any

from django.conf import settings

from tenants.api import problems

DISCARD_SECONDS = 10


class Disconnected(Exception):
    pass


async def receive_body(scope: Any, receive: Any, body: IO[bytes]) -> None:
    """Fill `body`, whether the request states its length or comes in chunks."""
    limit = settings.TIDINGS_MAX_REQUEST_BYTES
    headers = dict(scope["headers"])
    if int(headers.get(b"content-length", 0)) > limit:
        if b"expect" not in headers:
            await _discard(receive)
        raise problems.too_large("The body", limit)
    more = True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Disconnected
        body.write(message.get("body", b""))
        more = message.get("more_body", False)
        if body.tell() > limit:
            if more:
                await _discard(receive)
            raise problems.too_large("The body", limit)


async def _discard(receive: Any) -> None:
    # Closing on a client that is still writing would show it a reset instead of our answer.
    with suppress(TimeoutError):
        async with asyncio.timeout(DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass
