"""Submits emails that were encoded beforehand, over kept SMTP connections, without pipelining."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence

from benchmarks.network.loop import HOST, run

# A recipient, and the email for them. No line of it may begin with a dot.
Submission = tuple[str, bytes]


class _Client:
    async def log_in(self, port: int, user: str, password: str) -> None:
        self.reader, self.writer = await asyncio.open_connection(HOST, port)
        login = b64encode(f"\0{user}\0{password}".encode())
        for command in (b"", b"EHLO load\r\n", b"AUTH PLAIN " + login + b"\r\n"):
            await self.send(command)

    async def send(self, data: bytes) -> None:
        self.writer.write(data)
        while (line := await self.reader.readline())[3:4] == b"-":
            pass
        if line[:1] not in (b"2", b"3"):
            raise RuntimeError(f"A command was refused: {line!r}")

    async def submit_all(self, submissions: Iterator[Submission]) -> None:
        for recipient, content in submissions:
            await self.send(b"MAIL FROM:<load@example.com>\r\n")
            await self.send(f"RCPT TO:<{recipient}>\r\n".encode())
            await self.send(b"DATA\r\n")
            await self.send(content + b".\r\n")
        self.writer.close()


def submit(
    port: int, login: tuple[str, str], submissions: Sequence[Submission], connections: int
) -> float:
    """Submit them all, and return the time.monotonic() at which the first was sent."""

    async def submit_all() -> float:
        clients, remaining = [_Client() for _ in range(connections)], iter(submissions)
        await asyncio.gather(*(client.log_in(port, *login) for client in clients))
        started = time.monotonic()
        await asyncio.gather(*(client.submit_all(remaining) for client in clients))
        return started

    return run(submit_all())
