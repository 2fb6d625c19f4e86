"""What the fake servers share: a loopback port, and an event loop on a thread of its own."""

import asyncio
import socket
import ssl
import threading
from functools import cache

import trustme

HOST = "127.0.0.1"
ACCEPT_LOOP_ITERATIONS = 3


@cache
def authority():
    """Signs the fakes' certificates. A client trusts it through SSL_CERT_FILE."""
    return trustme.CA()


def server_tls(*names):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority().issue_cert(*names).configure_cert(context)
    return context


class Server:
    """Listens inside a `with` block. `connections` counts those that it has accepted."""

    host = HOST

    def __init__(self, port=0, tls=None):
        self.port = port
        self.connections = 0
        self._tls = tls
        self._arrived = []
        self._changed = threading.Condition()
        self._protocols = []

    def protocol(self):
        raise NotImplementedError

    def __enter__(self):
        sock = socket.create_server((HOST, self.port), backlog=1024)
        self.port = sock.getsockname()[1]
        listening = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(sock, listening)), daemon=True
        )
        self._thread.start()
        assert listening.wait(10), "the fake did not start"
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _serve(self, sock, listening):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await self._loop.create_server(
            self._accept, sock=sock, ssl=self._tls, backlog=1024
        )
        listening.set()
        await self._stop.wait()
        # Stop accepting, and let asyncio finish setting up what it has just accepted. Otherwise
        # such a connection is never dropped, and its client waits until it times out.
        self._loop.remove_reader(sock)
        for _ in range(ACCEPT_LOOP_ITERATIONS):
            await asyncio.sleep(0)
        server.close()
        await self._drop()

    def _accept(self):
        self.connections += 1
        self._protocols.append(protocol := self.protocol())
        return protocol

    async def _drop(self):
        while self._protocols:
            if transport := self._protocols.pop().transport:
                transport.abort()
        await asyncio.sleep(0)

    def drop_connections(self):
        asyncio.run_coroutine_threadsafe(self._drop(), self._loop).result()

    def _record(self, arrival):
        with self._changed:
            self._arrived.append(arrival)
            self._changed.notify_all()

    def wait_for(self, count, timeout=30):
        """Wait until `count` requests or messages have arrived, and return all so far."""
        with self._changed:
            enough = self._changed.wait_for(lambda: len(self._arrived) >= count, timeout)
            assert enough, f"{len(self._arrived)} of {count} arrived in {timeout} s"
            return list(self._arrived)
