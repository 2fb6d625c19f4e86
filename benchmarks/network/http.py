"""Just enough HTTP/1.1 to tell where a request or a response ends."""

import asyncio
import re
from typing import Any

LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)
CHUNKED = re.compile(rb"\r\ntransfer-encoding: *chunked", re.IGNORECASE)
LAST_CHUNK = b"\r\n0\r\n\r\n"


class HttpProtocol(asyncio.Protocol):
    transport: asyncio.Transport
    buffer = b""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport

    def data_received(self, data: bytes) -> None:
        self.buffer += data
        while end := self._end_of_message():
            message, self.buffer = self.buffer[:end], self.buffer[end:]
            self.message_received(message)

    def _end_of_message(self) -> int:
        head = self.buffer.find(b"\r\n\r\n")
        if head < 0:
            return 0
        if length := LENGTH.search(self.buffer, 0, head):
            end = head + 4 + int(length[1])
            return end if end <= len(self.buffer) else 0
        if CHUNKED.search(self.buffer, 0, head):
            last = self.buffer.find(LAST_CHUNK, head)
            return last + len(LAST_CHUNK) if last >= 0 else 0
        return head + 4

    def message_received(self, message: bytes) -> None:
        raise NotImplementedError
