"""A STOMP client for /ws, which shares no code with the server."""

import json
import re
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import urlsplit

from websockets.sync.client import connect

QUEUE = "/user/queue/notifications"


@dataclass
class Received:
    command: str
    headers: dict
    body: str

    @classmethod
    def of(cls, text):
        head, _, body = text.removesuffix("\0").partition("\n\n")
        command, *lines = head.split("\n")
        return cls(command, dict(re.findall(r"([^:\n]+):(.*)", "\n".join(lines))), body)


def frame(command, **headers):
    lines = [f"{name.replace('_', '-')}:{value}" for name, value in headers.items()]
    return "\n".join([command, *lines, "", "\0"])


class Stomp(ExitStack):
    """Reads from the network only as far as it is asked to, so it can be a slow reader."""

    def __init__(self, url, path="/ws", **options):
        super().__init__()
        address = urlsplit(url)
        wire = socket.create_connection((address.hostname, address.port))
        wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
        options = {"max_queue": 1, "close_timeout": 0.1, "ping_interval": None, **options}
        self.socket = self.enter_context(
            connect(f"ws://{address.netloc}{path}", sock=wire, **options)
        )

    def send(self, command, **headers):
        self.socket.send(frame(command, **headers))
        return self

    def expect(self, command, timeout=30):
        while (text := self.socket.recv(timeout)) == "\n":
            pass
        received = Received.of(text)
        assert received.command == command, text[:500]
        return received

    def connect(self, token, **headers):
        self.send("CONNECT", accept_version="1.2", Authorization=f"Bearer {token}", **headers)
        self.cursor = self.expect("CONNECTED").headers["cursor"]
        return self

    def subscribe(self, destination=QUEUE, **headers):
        self.send("SUBSCRIBE", id=destination, destination=destination, **headers)
        return self

    def message(self):
        received = self.expect("MESSAGE")
        self.cursor = received.headers["cursor"]
        return json.loads(received.body)

    def subjects(self, count):
        return [self.message()["subject"] for _ in range(count)]

    def refusal(self, timeout=30):
        """Why the server ended the connection."""
        why = self.expect("ERROR", timeout).body
        assert list(self.socket) == []
        return why
