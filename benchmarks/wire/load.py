"""Posts requests that were encoded beforehand, over kept connections."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any

from benchmarks.wire.http import HttpProtocol
from benchmarks.wire.loop import HOST, loop, run

ANSWER_SECONDS = 120


def encode(port: int, path: str, token: str, data: Any) -> bytes:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return encode_body(port, path, headers, json.dumps(data).encode())


def encode_body(port: int, path: str, headers: dict[str, str], body: bytes) -> bytes:
    headers = {"Host": f"{HOST}:{port}", **headers, "Content-Length": str(len(body))}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST {path} HTTP/1.1\r\n{lines}\r\n".encode() + body


class Poster(HttpProtocol):
    """Sends the next request as soon as the last is accepted."""

    def __init__(self, requests: Iterator[bytes]) -> None:
        self.requests = requests
        self.done: asyncio.Future[None] = loop().create_future()

    def send_next(self) -> None:
        if request := next(self.requests, None):
            self.transport.write(request)
        else:
            self.done.set_result(None)

    def message_received(self, message: bytes) -> None:
        if message.startswith(b"HTTP/1.1 20"):
            self.send_next()
        else:
            self.done.set_exception(RuntimeError(f"A request was refused: {message[:2000]!r}"))

    def connection_lost(self, error: Exception | None) -> None:
        if not self.done.done():
            self.done.set_exception(ConnectionError("The server closed a connection."))


async def _post(port: int, requests: Sequence[bytes], connections: int) -> float:
    remaining = iter(requests)
    posters = [Poster(remaining) for _ in range(min(connections, len(requests)))]
    with ExitStack() as stack:
        for poster in posters:
            await loop().create_connection(lambda made=poster: made, HOST, port)  # type: ignore[misc]
            stack.enter_context(closing(poster.transport))
        started = time.monotonic()
        for poster in posters:
            poster.send_next()
        async with asyncio.timeout(ANSWER_SECONDS + len(requests) / 10):
            await asyncio.gather(*(poster.done for poster in posters))
    return started


def post(port: int, requests: Sequence[bytes], connections: int) -> float:
    """Post them all, and return when the first was sent, by time.monotonic()."""
    return run(_post(port, requests, connections))


def trickle(
    port: int, requests: Sequence[bytes], gap: float, go_on: Callable[[], bool] = lambda: True
) -> list[float]:
    """Post one every `gap` seconds, however slow the answers; return when each was sent."""

    async def paced() -> list[float]:
        posts = []
        for request in requests:
            posts.append(asyncio.create_task(_post(port, [request], 1)))
            await asyncio.sleep(gap)
            if not go_on():
                break
        return await asyncio.gather(*posts)

    return run(paced())
