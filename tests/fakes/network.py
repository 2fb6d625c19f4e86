"""An isolated network: a test sets the DNS results, and only its fakes accept connections."""

import asyncio
import errno
import socket
from contextlib import suppress
from ipaddress import ip_address

import uvloop

from tests.fakes.server import HOST

# Every other name resolves to this. It is on loopback too, but no test allows it.
INSIDE = "127.0.0.2"


class Network:
    """`stopped` lists the addresses that something tried to connect to. No packet went there."""

    def __init__(self, monkeypatch):
        self.stopped, self.asked = [], []
        self._answers, self._open = {}, set()
        self._getaddrinfo, connect = socket.getaddrinfo, socket.socket.connect

        def checked(sock, address):
            if address[:2] not in self._open:
                self.stopped.append(address[0])
                raise OSError(errno.ENETUNREACH, "The test's network has no such server.")
            connect(sock, address)

        monkeypatch.setattr(socket.socket, "connect", checked)
        monkeypatch.setattr(socket.socket, "connect_ex", checked)
        monkeypatch.setattr(socket, "getaddrinfo", self._look_up)
        # uvloop resolves and connects in C, which bypasses these two patches.
        monkeypatch.setattr(uvloop, "new_event_loop", asyncio.SelectorEventLoop)

    def admit(self, server):
        self._open.add((HOST, server.port))
        return server

    def answer(self, name, *answers):
        """Set a name's DNS results, each a list of addresses. Used in order; the last repeats."""
        self._answers[name] = list(answers)

    def _look_up(self, host, port, family=0, type=0, proto=0, flags=0):
        return [
            found
            for ip in self._addresses(host)
            for found in self._getaddrinfo(ip, port, 0, type, proto, socket.AI_NUMERICHOST)
        ]

    def _addresses(self, host):
        with suppress(ValueError):
            return [str(ip_address(host))]
        with suppress(OSError):
            return [socket.inet_ntoa(socket.inet_aton(host))]
        self.asked.append(host)
        answers = self._answers.get(host, [[INSIDE]])
        return answers.pop(0) if answers[1:] else answers[0]
