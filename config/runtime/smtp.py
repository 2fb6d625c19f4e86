"""The SMTP server."""

import asyncio
import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from weakref import WeakSet

from aiosmtpd.smtp import SMTP
from django.conf import settings
from django.core.management import CommandError

from config.runtime import web
from notifications.intake.smtp.handler import Handler, keep_credentials

THREADS = 4
MAX_SHUTDOWN_SECONDS = 20
MAX_LOGIN_TRIES = 5
_PLAIN_PATH = re.compile(r"<([\w.+=-]+@[\w.-]+)>(.*)", re.ASCII)
_AUTH_PARAMETER = re.compile(r" AUTH=\S+", re.IGNORECASE)


class _Connection(SMTP):
    # The standard allows 1,000 bytes, but scripts write HTML on one line. Intake encodes those.
    line_length_limit = 1024 * 1024
    is_receiving = False

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        # The full address parser takes an eighth of the time of a small email.
        plain = _PLAIN_PATH.fullmatch(arg)
        return (plain[1], plain[2]) if plain else super()._getaddr(arg)

    async def smtp_MAIL(self, arg: str | None) -> None:
        # A server that offers AUTH must take this parameter (RFC 4954), but aiosmtpd refuses it.
        await super().smtp_MAIL(arg and _AUTH_PARAMETER.sub("", arg))

    async def smtp_DATA(self, arg: str) -> None:
        self.is_receiving = True
        try:
            await super().smtp_DATA(arg)
        finally:
            self.is_receiving = False


class SmtpServer:
    def __init__(self, host: str, port: int) -> None:
        self.tls = _tls_context()
        self.listener = web.listen(host, port)
        # aiosmtpd's STARTTLS needs the standard event loop, and not uvloop.
        self.loop = asyncio.SelectorEventLoop()
        self.stopped = asyncio.Event()
        self.threads = ThreadPoolExecutor(THREADS, "smtp")
        self.handler = Handler(self.threads)
        self.connections: WeakSet[_Connection] = WeakSet()

    def _new_connection(self) -> _Connection:
        connection = _Connection(
            self.handler,
            data_size_limit=settings.TIDINGS_MAX_REQUEST_BYTES,
            hostname=urlsplit(settings.TIDINGS_PUBLIC_URL).hostname,
            ident="ESMTP Tidings",
            tls_context=self.tls,
            authenticator=keep_credentials,
            # The handler decides who needs TLS, as that depends on the client's address.
            auth_require_tls=False,
            command_call_limit={"AUTH": MAX_LOGIN_TRIES, "*": 2**62},
            loop=self.loop,
        )
        self.connections.add(connection)
        return connection

    async def _serve(self) -> None:
        server = await self.loop.create_server(self._new_connection, sock=self.listener)
        await self.stopped.wait()
        server.close()
        # An email that is being received gets its reply, so that the client does not resend it.
        deadline = self.loop.time() + MAX_SHUTDOWN_SECONDS
        while self._close_idle_connections() and self.loop.time() < deadline:
            await asyncio.sleep(0.01)

    def _close_idle_connections(self) -> bool:
        """Returns whether any connection is still receiving an email."""
        for each in list(self.connections):
            if each.transport and not (each.is_receiving or each.transport.is_closing()):
                each.transport.close()
        return any(each.is_receiving for each in self.connections)

    def run(self) -> None:
        with self.threads, asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._serve())

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self.stopped.set)


def _tls_context() -> ssl.SSLContext | None:
    certificate, key = settings.TIDINGS_SMTP_CERT_FILE, settings.TIDINGS_SMTP_KEY_FILE
    if not (certificate or key):
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key or None, password="")
    except OSError as error:
        names = "TIDINGS_SMTP_CERT_FILE and TIDINGS_SMTP_KEY_FILE"
        raise CommandError(f"{names} must be a PEM certificate and its key: {error}") from None
    return context
