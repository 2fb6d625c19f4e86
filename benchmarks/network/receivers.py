"""Servers that receive webhooks and emails. Each is a context manager that tracks arrivals."""

import asyncio
import re
import time
from typing import Any, Self

from benchmarks.network.arrivals import ArrivalTracker
from benchmarks.network.http import HttpProtocol
from benchmarks.network.loop import HOST, loop, run

SIGNED_NUMBER = re.compile(rb'webhook-signature: v1,.*"number": ?(\d+)', re.DOTALL)
MAILBOX_NUMBER = re.compile(rb"<person(\d+)@")
NO_CONTENT = b"HTTP/1.1 204 No Content\r\n\r\n"
# How long a receiver stays open after the work, to catch a late duplicate.
LINGER_SECONDS = 0.3


class Receiver:
    def __init__(self) -> None:
        self.tracker = ArrivalTracker()
        self.servers: list[asyncio.Server] = []
        self.connections: list[Any] = []

    def protocol(self) -> asyncio.Protocol:
        raise NotImplementedError

    def __enter__(self) -> Self:
        self.port = self.listen()
        return self

    def listen(self) -> int:
        self.servers.append(run(loop().create_server(self._accept, HOST, 0, backlog=4096)))
        return int(self.servers[-1].sockets[0].getsockname()[1])

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        time.sleep(LINGER_SECONDS)
        run(self._close())
        if not error:
            self.tracker.check()

    def _accept(self) -> asyncio.Protocol:
        self.connections.append(protocol := self.protocol())
        return protocol

    async def _close(self) -> None:
        for server in self.servers:
            server.close()
        await asyncio.sleep(0)
        for connection in self.connections:
            connection.transport.abort()


class WebhookReceiver(Receiver):
    """Responds after `latency` seconds. With None, it never responds."""

    def __init__(self, latency: float | None = 0) -> None:
        super().__init__()
        self.latency = latency

    def new_url(self) -> str:
        """Return a URL on a new port, which a sender treats as another host."""
        return f"http://{HOST}:{self.listen()}/hook"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}/hook"

    def protocol(self) -> asyncio.Protocol:
        return WebhookProtocol(self.tracker, self.latency)


class WebhookProtocol(HttpProtocol):
    def __init__(self, tracker: ArrivalTracker, latency: float | None) -> None:
        self.tracker, self.latency = tracker, latency

    def message_received(self, message: bytes) -> None:
        if self.latency is None:
            return
        if found := SIGNED_NUMBER.search(message):
            self.tracker.record(int(found[1]))
        else:
            self.tracker.errors.append(f"no signature or no number in {message[:500]!r}")
        if self.latency:
            loop().call_later(self.latency, self.respond)
        else:
            self.respond()

    def respond(self) -> None:
        if not self.transport.is_closing():
            self.transport.write(NO_CONTENT)


class MailReceiver(Receiver):
    """Expects mail for person7@… to have a text and an HTML part that greet Person 7."""

    def protocol(self) -> asyncio.Protocol:
        return SmtpProtocol(self.tracker)


class SmtpProtocol(asyncio.Protocol):
    REPLIES = {
        b"EHLO": b"250-sink\r\n250-PIPELINING\r\n250 8BITMIME\r\n",
        b"DATA": b"354 Go on\r\n",
        b"QUIT": b"221 Bye\r\n",
    }
    OK, LINE_END, MAIL_END = b"250 OK\r\n", b"\r\n", b"\r\n.\r\n"

    def __init__(self, tracker: ArrivalTracker) -> None:
        self.tracker = tracker
        self.buffer = b""
        self.terminator = self.LINE_END
        self.number = -1

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(b"220 sink\r\n")

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        replies = []
        while self.terminator in self.buffer:
            piece, _, self.buffer = self.buffer.partition(self.terminator)
            replies.append(
                self.handle_mail(piece)
                if self.terminator == self.MAIL_END
                else self.handle_command(piece)
            )
        self.transport.write(b"".join(replies))

    def handle_command(self, line: bytes) -> bytes:
        verb = line[:4].upper()
        if verb == b"DATA":
            self.terminator = self.MAIL_END
        elif verb == b"RCPT":
            found = MAILBOX_NUMBER.search(line)
            self.number = int(found[1]) if found else -1
        return self.REPLIES.get(verb, self.OK)

    def handle_mail(self, content: bytes) -> bytes:
        self.terminator = self.LINE_END
        if b"text/html" in content and content.count(b"Hello Person %d," % self.number) == 2:
            self.tracker.record(self.number)
        else:
            self.tracker.errors.append(f"mail {self.number} is wrong: {content[:3000]!r}")
        return self.OK
