"""A loopback HTTP server that records requests and answers as a test tells it to.

with Receiver() as receiver:
    receiver.script(Answer(503), RESET)  # and 200 from then on
    first, second, third = receiver.wait_for(3)
"""

import asyncio
import json
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl

from aiohttp import web

from tests.fakes.server import HOST, Server, server_tls


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: Mapping[str, str]
    # Case-insensitive.
    headers: Mapping[str, str]
    body: bytes
    # By time.time().
    arrived_at: float

    def json(self):
        return json.loads(self.body)

    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass(frozen=True)
class Answer:
    status: int = 200
    body: bytes | str = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    json: Any = None
    delay: float = 0
    # "hang", "reset", "garbage" (not HTTP), "endless" (body), "stall" (after the headers),
    # or a byte at a time for ever: "drip" (the body) and "drip_head" (the headers).
    fault: str = ""


HANG = Answer(fault="hang")
RESET = Answer(fault="reset")
GARBAGE = Answer(fault="garbage")
ENDLESS = Answer(fault="endless")
DRIP = Answer(fault="drip")
DRIP_HEAD = Answer(fault="drip_head")


class Receiver(Server):
    """`answer`, an Answer or a function from Request to Answer, serves when no script is left.

    `delay` is added to every answer. `tls` names the host on its certificate.
    """

    def __init__(self, answer=None, *, port=0, delay=0, tls=None):
        super().__init__(port, server_tls(tls) if tls else None)
        self.answer = answer or Answer()
        self.delay = delay
        self.requests = self._arrived
        self._script = deque()

    @property
    def url(self):
        return f"{'https' if self._tls else 'http'}://{HOST}:{self.port}"

    def script(self, *answers):
        """Queue Answers, or bare statuses, for the next requests in order."""
        self._script.extend(Answer(a) if isinstance(a, int) else a for a in answers)

    @cached_property
    def _web(self):
        return web.Server(self._handle, access_log=None, handler_cancellation=True)

    def protocol(self):
        return self._web()

    async def _handle(self, raw):
        if raw.headers.get("Expect") == "100-continue":
            raw.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = await raw.content.read()
        request = Request(raw.method, raw.path, raw.query, raw.headers, body, time.time())
        answer = self._script.popleft() if self._script else self.answer
        answer = answer(request) if callable(answer) else answer
        self._record(request)
        if delay := self.delay + answer.delay:
            await asyncio.sleep(delay)
        if answer.fault:
            return await self._misbehave(raw, answer)
        if answer.json is not None:
            return web.json_response(answer.json, status=answer.status, headers=answer.headers)
        return web.Response(body=answer.body, status=answer.status, headers=answer.headers)

    async def _misbehave(self, raw, answer):
        response = web.StreamResponse(status=answer.status, headers=answer.headers)
        if answer.fault == "reset":
            raw.transport.abort()
        elif answer.fault == "garbage":
            raw.transport.write(b"\x00\xff this is not HTTP\r\n\r\n")
            raw.transport.close()
        elif answer.fault == "drip_head":
            raw.transport.write(b"HTTP/1.1 200 OK\r\nX-Drip: ")
        elif answer.fault != "hang":
            await response.prepare(raw)
        with suppress(ConnectionError):
            while answer.fault == "endless":
                await response.write(b"x" * 65536)
                await asyncio.sleep(0)
            while answer.fault == "drip":
                await response.write(b"x")
                await asyncio.sleep(0.1)
            while answer.fault == "drip_head" and raw.transport:
                raw.transport.write(b"x")
                await asyncio.sleep(0.1)
        # Wait until the connection closes, which cancels this task.
        await asyncio.Event().wait()
