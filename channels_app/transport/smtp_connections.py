"""A pool of connections to one SMTP server, with the address guard, TLS and login."""

import asyncio
import socket
import ssl
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, cast

import aiohappyeyeballs
from aiosmtplib import (
    SMTP,
    SMTPAuthenticationError,
    SMTPException,
    SMTPResponseException,
    SMTPServerDisconnected,
)
from aiosmtplib.protocol import SMTPProtocol

from channels_app.email.mailboxes import Mailbox
from channels_app.errors import BadConfig, Scope, SendError, Temporary
from channels_app.http import HttpClient
from channels_app.messages import Exchange
from channels_app.transport.addresses import resolve_allowed, tls_context
from channels_app.transport.oauth import Token, TokenCache

DEFAULT_PORTS = {"starttls": 587, "tls": 465, "none": 25}
DEFAULT_OAUTH_SCOPE = "https://outlook.office365.com/.default"
MAX_MESSAGES_PER_CONNECTION = 100
MAX_IDLE_SECONDS = 10.0


@dataclass(eq=False, slots=True)
class Connection:
    smtp: SMTP
    # The access token of its login, which any later reply could repeat.
    secrets: tuple[str, ...] = field(repr=False)
    messages_sent: int = 0

    def write(self, data: bytes) -> SMTPProtocol:
        """Write raw bytes, and return the protocol object from which to read the reply.

        aiosmtplib's own commands cost 10% of email throughput, and the errors of its `data()` do
        not say whether the content was already sent.
        """
        if (protocol := self.smtp.protocol) is None:
            raise SMTPServerDisconnected("Connection lost")
        protocol.write(data)
        return protocol

    def quit(self) -> None:
        """Send QUIT and close, without waiting for the reply."""
        with suppress(SMTPException):
            self.write(b"QUIT\r\n")
        self.smtp.close()

    def abort(self) -> None:
        """Close and discard unsent data. A normal close would go on writing the message."""
        if transport := self.smtp.transport:
            cast(asyncio.Transport, transport).abort()
        self.smtp.close()


class ConnectionPool:
    def __init__(self, settings: Mapping[str, Any], sender: Mailbox) -> None:
        self._settings = settings
        self._local_hostname = sender.domain
        self._oauth_user: str = settings.get("username") or sender.address
        self._http = HttpClient()
        scope = settings.get("oauth_scope", DEFAULT_OAUTH_SCOPE)
        self._tokens = TokenCache(self._http, settings, scope) if "client_id" in settings else None
        self._idle: dict[Connection, asyncio.TimerHandle] = {}
        self.host: str = settings["host"]
        self.security: str = settings.get("security", "starttls")
        self.port: int = settings.get("port") or DEFAULT_PORTS[self.security]

    def take_idle(self) -> Connection | None:
        """Take the most recently used idle connection. The server may have closed it since."""
        if not self._idle:
            return None
        connection, timer = self._idle.popitem()
        timer.cancel()
        return connection

    def put_back(self, connection: Connection) -> None:
        connection.messages_sent += 1
        if connection.messages_sent >= MAX_MESSAGES_PER_CONNECTION:
            connection.quit()
        else:
            loop = asyncio.get_running_loop()
            self._idle[connection] = loop.call_later(MAX_IDLE_SECONDS, self._expire, connection)

    def _expire(self, connection: Connection) -> None:
        del self._idle[connection]
        connection.quit()

    async def close(self) -> None:
        while connection := self.take_idle():
            connection.quit()
        await self._http.close()

    async def open(self, exchange: Exchange) -> Connection:
        """Connect and log in. Any access token is added to the exchange's secrets."""
        token = await self._tokens.get() if self._tokens else None
        if token:
            as_sent = f"user={self._oauth_user}\x01auth=Bearer {token.value}\x01\x01"
            exchange.secrets = (token.value, b64encode(as_sent.encode()).decode())
        try:
            smtp = await self._handshake(await self._open_socket(), token)
            return Connection(smtp, exchange.secrets)
        except (SMTPException, OSError) as error:
            raise self._as_send_error(error) from None

    async def _open_socket(self) -> socket.socket:
        targets: list[aiohappyeyeballs.AddrInfoType] = []
        for ip in await resolve_allowed(self.host):
            targets += aiohappyeyeballs.addr_to_addr_infos((ip, self.port)) or []
        return await aiohappyeyeballs.start_connection(targets, happy_eyeballs_delay=0.25)

    async def _handshake(self, sock: socket.socket, token: Token | None) -> SMTP:
        smtp = SMTP(
            hostname=self.host,
            sock=sock,
            local_hostname=self._local_hostname,
            use_tls=self.security == "tls",
            start_tls=False,
            tls_context=tls_context(),
            # The sender's deadline covers the whole send.
            timeout=None,
        )
        try:
            await smtp.connect()
            await self._ehlo_or_helo(smtp)
            if self.security == "starttls":
                self._require_extension(smtp, "STARTTLS")
                await smtp.starttls()
                await smtp.ehlo()
            if token:
                await self._log_in_with_token(smtp, token)
            elif username := self._settings.get("username"):
                self._require_extension(smtp, "AUTH")
                await smtp.login(username, self._settings.get("password", ""))
        except BaseException:
            if smtp.transport is None:
                sock.close()
            smtp.close()
            raise
        return smtp

    async def _log_in_with_token(self, smtp: SMTP, token: Token) -> None:
        if "xoauth2" not in smtp.server_auth_methods:
            raise BadConfig(f"{self.host} does not offer AUTH XOAUTH2, so nothing was sent.")
        try:
            await smtp.auth_xoauth2(self._oauth_user, token.value)
        except SMTPAuthenticationError as error:
            if error.code < 500:
                raise
            token.discard()
            if not token.has_worked:
                raise
            text = f"{self.host} no longer accepts the token. The next attempt gets a new one."
            raise Temporary(text, scope=Scope.CONFIG) from None
        token.has_worked = True

    async def _ehlo_or_helo(self, smtp: SMTP) -> None:
        try:
            await smtp.ehlo()
        except SMTPResponseException as error:
            if error.code < 500:
                raise
            await smtp.helo()

    def _require_extension(self, smtp: SMTP, extension: str) -> None:
        if not smtp.supports_extension(extension):
            raise BadConfig(f"{self.host} does not offer {extension}, so nothing was sent.")

    def _as_send_error(self, error: Exception) -> SendError:
        server = f"{self.host}:{self.port}"
        cause = error.__cause__ or error
        if isinstance(cause, ssl.SSLCertVerificationError):
            return BadConfig(f"The certificate of {server} is not trusted: {cause.verify_message}.")
        if isinstance(cause, ssl.SSLError) and cause.reason == "WRONG_VERSION_NUMBER":
            return BadConfig(f"{server} does not use implicit TLS. Set security to starttls.")
        if isinstance(error, SMTPResponseException):
            error_class = BadConfig if error.code >= 500 else Temporary
            reply = f"{error.code} {error.message}"
            return error_class(
                f"{server} refused the connection or login: {reply}", scope=Scope.CONFIG
            )
        if type(error) is SMTPException:
            # For example, the server offers no authentication method that aiosmtplib has.
            return BadConfig(f"{server} cannot be used: {error}")
        return Temporary(f"Could not connect to {server}: {cause}", scope=Scope.CONFIG)
