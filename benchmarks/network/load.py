"""Posts requests that were encoded beforehand, over keep-alive connections."""

import asyncio
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any

from benchmarks.network.http import HttpProtocol
from benchmarks.network.loop import HOST, loop, run

RESPONSE_TIMEOUT_SECONDS = 120


def encode(port: int, path: str, token: str, data: Any) -> bytes:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return encode_body(port, path, headers, json.dumps(data).encode())


def encode_body(port: int, path: str, headers: dict[str, str], body: bytes) -> bytes:
    headers = {"Host": f"{HOST}:{port}", **headers, "Content-Length": str(len(body))}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST {path} HTTP/1.1\r\n{lines}\r\n".encode() + body


class PostProtocol(HttpProtocol):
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
    clients = [PostProtocol(remaining) for _ in range(min(connections, len(requests)))]
    with ExitStack() as stack:
        for client in clients:
            await loop().create_connection(lambda protocol=client: protocol, HOST, port)  # type: ignore[misc]
            stack.enter_context(closing(client.transport))
        started = time.monotonic()
        for client in clients:
            client.send_next()
        async with asyncio.timeout(RESPONSE_TIMEOUT_SECONDS + len(requests) / 10):
            await asyncio.gather(*(client.done for client in clients))
    return started


def post(port: int, requests: Sequence[bytes], connections: int) -> float:
    """Post them all, and return the time.monotonic() at which the first was sent."""
    return run(_post(port, requests, connections))


def post_at_intervals(
    port: int,
    requests: Sequence[bytes],
    gap_seconds: float,
    should_continue: Callable[[], bool] = lambda: True,
) -> list[float]:
    """Post one request every `gap_seconds`, without waiting for responses. Return the times."""

    async def post_all() -> list[float]:
        posts = []
        for request in requests:
            posts.append(asyncio.create_task(_post(port, [request], 1)))
            await asyncio.sleep(gap_seconds)
            if not should_continue():
                break
        return await asyncio.gather(*posts)

    return run(post_all())
