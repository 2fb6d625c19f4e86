"""Guarded, secured and authenticated connections to one SMTP server, kept between messages."""

import asyncio
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

import aiohappyeyeballs
from aiosmtplib import SMTP, SMTPException, SMTPResponseException

from channels_app import guard
from channels_app.errors import BadConfig, SendError, Temporary

USUAL_PORTS = {"starttls": 587, "tls": 465, "none": 25}
MAX_MESSAGES = 100
IDLE_SECONDS = 10.0


@dataclass(eq=False, slots=True)
class Connection:
    smtp: SMTP
    messages: int = 0

    def quit(self) -> None:
        """Say goodbye without waiting for the answer."""
        with suppress(SMTPException):
            if self.smtp.protocol:
                self.smtp.protocol.write(b"QUIT\r\n")
        self.smtp.close()

    def abort(self) -> None:
        """A plain close would go on writing a message that we have given up on."""
        if transport := self.smtp.transport:
            cast(asyncio.Transport, transport).abort()
        self.smtp.close()


class Connections:
    def __init__(self, settings: Mapping[str, Any], own_name: str) -> None:
        self._settings = settings
        self._own_name = own_name
        self._idle: dict[Connection, asyncio.TimerHandle] = {}
        self.host: str = settings["host"]
        self.security: str = settings.get("security", "starttls")
        self.port: int = settings.get("port") or USUAL_PORTS[self.security]

    def kept(self) -> Connection | None:
        """The most recently used idle connection. The server may have dropped it since."""
        if not self._idle:
            return None
        connection, timer = self._idle.popitem()
        timer.cancel()
        return connection

    def keep(self, connection: Connection) -> None:
        connection.messages += 1
        if connection.messages >= MAX_MESSAGES:
            connection.quit()
        else:
            loop = asyncio.get_running_loop()
            self._idle[connection] = loop.call_later(IDLE_SECONDS, self._expire, connection)

    def _expire(self, connection: Connection) -> None:
        del self._idle[connection]
        connection.quit()

    def close(self) -> None:
        while connection := self.kept():
            connection.quit()

    async def open(self) -> Connection:
        try:
            return Connection(await self._greet(await self._dial()))
        except (SMTPException, OSError) as error:
            raise self._explain(error) from None

    async def _dial(self) -> socket.socket:
        targets: list[aiohappyeyeballs.AddrInfoType] = []
        for ip in await guard.resolve(self.host):
            targets += aiohappyeyeballs.addr_to_addr_infos((ip, self.port)) or []
        return await aiohappyeyeballs.start_connection(targets, happy_eyeballs_delay=0.25)

    async def _greet(self, sock: socket.socket) -> SMTP:
        smtp = SMTP(
            hostname=self.host,
            sock=sock,
            local_hostname=self._own_name,
            use_tls=self.security == "tls",
            start_tls=False,
            tls_context=guard.tls_context(),
            # The sender's deadline covers the whole send.
            timeout=None,
        )
        try:
            await smtp.connect()
            await self._hello(smtp)
            if self.security == "starttls":
                self._require(smtp, "STARTTLS")
                await smtp.starttls()
                await smtp.ehlo()
            if username := self._settings.get("username"):
                self._require(smtp, "AUTH")
                await smtp.login(username, self._settings.get("password", ""))
        except BaseException:
            if smtp.transport is None:
                sock.close()
            smtp.close()
            raise
        return smtp

    async def _hello(self, smtp: SMTP) -> None:
        try:
            await smtp.ehlo()
        except SMTPResponseException as error:
            if error.code < 500:
                raise
            await smtp.helo()

    def _require(self, smtp: SMTP, extension: str) -> None:
        if not smtp.supports_extension(extension):
            raise BadConfig(f"{self.host} does not offer {extension}, so nothing was sent.")

    def _explain(self, error: Exception) -> SendError:
        server = f"{self.host}:{self.port}"
        cause = error.__cause__ or error
        if isinstance(cause, ssl.SSLCertVerificationError):
            return BadConfig(f"The certificate of {server} is not trusted: {cause.verify_message}.")
        if isinstance(cause, ssl.SSLError) and cause.reason == "WRONG_VERSION_NUMBER":
            return BadConfig(f"{server} does not speak TLS at once. Try security starttls.")
        if isinstance(error, SMTPResponseException):
            kind = BadConfig if error.code >= 500 else Temporary
            return kind(f"{server} refused the connection or login: {error.code} {error.message}")
        if type(error) is SMTPException:
            # Such as no authentication method in common.
            return BadConfig(f"{server} cannot be used: {error}")
        return Temporary(f"Could not connect to {server}: {cause}")
