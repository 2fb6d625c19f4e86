"""Reads a request's body on the event loop, so that a slow client does not hold a thread."""

import asyncio
from contextlib import suppress
from typing import IO, Any

from django.conf import settings

from tenants.api import problems

MAX_DISCARD_SECONDS = 10


async def receive_body(scope: Any, receive: Any, body: IO[bytes]) -> bool:
    """Fill `body`, up to the size limit. Return False if the client disconnects first."""
    limit = settings.TIDINGS_MAX_REQUEST_BYTES
    headers = dict(scope["headers"])
    if int(headers.get(b"content-length", 0)) > limit:
        if b"expect" not in headers:
            await _discard_body(receive)
        raise problems.too_large_error("The body", limit)
    more = True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            return False
        body.write(message.get("body", b""))
        more = message.get("more_body", False)
        if body.tell() > limit:
            if more:
                await _discard_body(receive)
            raise problems.too_large_error("The body", limit)
    return True


async def _discard_body(receive: Any) -> None:
    # If we closed while the client is writing, it would get a TCP reset instead of our response.
    with suppress(TimeoutError):
        async with asyncio.timeout(MAX_DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass
