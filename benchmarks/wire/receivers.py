"""Where webhooks and emails end up. Each is a context manager with a ledger."""

import asyncio
import re
import time
from typing import Any, Self

from benchmarks.wire.http import HttpProtocol
from benchmarks.wire.ledger import Ledger
from benchmarks.wire.loop import HOST, loop, run

SIGNED_NUMBER = re.compile(rb'webhook-signature: v1,.*"number": ?(\d+)', re.DOTALL)
MAILBOX_NUMBER = re.compile(rb"<person(\d+)@")
NO_CONTENT = b"HTTP/1.1 204 No Content\r\n\r\n"
# How long a receiver stays open after the work, for a repeat that is still on its way.
LINGER_SECONDS = 0.3


class Receiver:
    def __init__(self) -> None:
        self.ledger = Ledger()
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
            self.ledger.check()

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
    """Answers after `latency` seconds, or with None never."""

    def __init__(self, latency: float | None = 0) -> None:
        super().__init__()
        self.latency = latency

    def another_url(self) -> str:
        """At a port of its own, which a sender takes for another host."""
        return f"http://{HOST}:{self.listen()}/hook"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}/hook"

    def protocol(self) -> asyncio.Protocol:
        return WebhookProtocol(self.ledger, self.latency)


class WebhookProtocol(HttpProtocol):
    def __init__(self, ledger: Ledger, latency: float | None) -> None:
        self.ledger, self.latency = ledger, latency

    def message_received(self, message: bytes) -> None:
        if self.latency is None:
            return
        if found := SIGNED_NUMBER.search(message):
            self.ledger.record(int(found[1]))
        else:
            self.ledger.faults.append(f"no signature or no number in {message[:500]!r}")
        if self.latency:
            loop().call_later(self.latency, self.answer)
        else:
            self.answer()

    def answer(self) -> None:
        if not self.transport.is_closing():
            self.transport.write(NO_CONTENT)


class MailReceiver(Receiver):
    """Expects mail for person7@… to have a text and an HTML part that greet Person 7."""

    def protocol(self) -> asyncio.Protocol:
        return SmtpProtocol(self.ledger)


class SmtpProtocol(asyncio.Protocol):
    REPLIES = {
        b"EHLO": b"250-sink\r\n250-PIPELINING\r\n250 8BITMIME\r\n",
        b"DATA": b"354 Go on\r\n",
        b"QUIT": b"221 Bye\r\n",
    }
    OK, LINE_END, MAIL_END = b"250 OK\r\n", b"\r\n", b"\r\n.\r\n"

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.buffer = b""
        self.ending = self.LINE_END
        self.number = -1

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(b"220 sink\r\n")

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        replies = []
        while self.ending in self.buffer:
            piece, _, self.buffer = self.buffer.partition(self.ending)
            replies.append(self.mail(piece) if self.ending == self.MAIL_END else self.obey(piece))
        self.transport.write(b"".join(replies))

    def obey(self, line: bytes) -> bytes:
        verb = line[:4].upper()
        if verb == b"DATA":
            self.ending = self.MAIL_END
        elif verb == b"RCPT":
            found = MAILBOX_NUMBER.search(line)
            self.number = int(found[1]) if found else -1
        return self.REPLIES.get(verb, self.OK)

    def mail(self, content: bytes) -> bytes:
        self.ending = self.LINE_END
        if b"text/html" in content and content.count(b"Hello Person %d," % self.number) == 2:
            self.ledger.record(self.number)
        else:
            self.ledger.faults.append(f"mail {self.number} is wrong: {content[:3000]!r}")
        return self.OK
