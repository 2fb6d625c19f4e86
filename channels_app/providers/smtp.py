"""Email through any SMTP server."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any

from aiosmtplib import SMTP, SMTPException, SMTPResponse, SMTPServerDisconnected
from aiosmtplib.protocol import SMTPProtocol
from django.conf import settings as django_settings
from rest_framework import serializers

from channels_app import mime
from channels_app.errors import (
    BadConfig,
    BadContent,
    BadRecipient,
    OutcomeUnknown,
    SendError,
    Temporary,
)
from channels_app.guard import HostField
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.smtp_connections import USUAL_PORTS, Connection, Connections
from tenants.api.serializers import SecretField, Strict

_ENHANCED_CODE = re.compile(r"#?(5\.\d{1,3}\.\d{1,3})\b")
_NO_SUCH_MAILBOX = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
_BAD_SENDER = {"5.1.7", "5.1.8", "5.7.8", "5.7.9", "5.7.11"}
_NOT_LOGGED_IN = {530, 534, 535, 538}


def validate_mailbox(text: str) -> None:
    try:
        mime.mailbox(text)
    except BadContent as error:
        raise serializers.ValidationError(str(error)) from None


class SmtpSettings(Strict):
    host = HostField()
    port = serializers.IntegerField(min_value=1, max_value=65535, required=False)
    security = serializers.ChoiceField(list(USUAL_PORTS), default="starttls")
    username = serializers.CharField(required=False, allow_blank=True)
    password = SecretField(required=False, allow_blank=True)
    from_email = serializers.CharField(validators=[validate_mailbox])

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if bool(values.get("username")) != bool(values.get("password")):
            missing = "password" if values.get("username") else "username"
            raise serializers.ValidationError({missing: "Give a username and a password, or none."})
        return values


def _refusal(stage: str, reply: SMTPResponse) -> SendError:
    """A code means different things at different stages."""
    text = f"The mail server answered {stage} with {reply.code} {reply.message}"
    if reply.code < 500:
        # 421 is about the server, whenever it comes.
        return Temporary(text, recipient_only=stage == "RCPT" and reply.code != 421)
    enhanced = found[1] if (found := _ENHANCED_CODE.match(reply.message)) else ""
    # Postfix reports a refused sender only at RCPT, sometimes with a recipient's code.
    about_sender = enhanced in _BAD_SENDER or "sender address rejected" in reply.message.lower()
    if reply.code in _NOT_LOGGED_IN or about_sender:
        return BadConfig(text)
    if stage == "MAIL" and reply.code != 552 and enhanced != "5.3.4":
        return BadConfig(text)
    if stage == "RCPT" and enhanced in _NO_SUCH_MAILBOX:
        return BadRecipient(text)
    return BadContent(text)


class _Stale(Exception):
    """A kept connection would not start a message. Nothing has left, so a new one may."""


class _Transaction:
    """One message on one connection."""

    def __init__(self, smtp: SMTP, exchange: Exchange) -> None:
        self._smtp = smtp
        self._exchange = exchange

    def _say(self, data: bytes) -> SMTPProtocol:
        # Not aiosmtplib's own commands: they cost twice as much, and its data() hides whether a
        # failure came before the content or after. `mime` lets no line break into an address.
        if (protocol := self._smtp.protocol) is None:
            raise SMTPServerDisconnected("Connection lost")
        protocol.write(data)
        return protocol

    async def _command(self, line: str, timeout: float | None = None) -> SMTPResponse:
        reply = await self._say(f"{line}\r\n".encode()).read_response(timeout)
        self._exchange.reply += f"{line}: {reply.code} {reply.message}\n"
        if reply.code == 421:
            raise SMTPServerDisconnected(f"{reply.code} {reply.message}")
        return reply

    async def start(self, sender: str, kept: bool) -> None:
        # A connection that a firewall forgot stays silent: leave time for a new one.
        timeout = django_settings.TIDINGS_MAX_PROVIDER_SECONDS / 3 if kept else None
        reply = await self._command(f"MAIL FROM:<{sender}>", timeout)
        if reply.code != 250:
            raise _Stale if kept else _refusal("MAIL", reply)

    async def address(self, recipients: tuple[str, ...]) -> list[str]:
        """Return the copies refused for good: they do not stop the message, or mark its address."""
        refused = []
        for recipient in recipients:
            reply = await self._command(f"RCPT TO:<{recipient}>")
            if reply.code not in (250, 251):
                error = _refusal("RCPT", reply)
                if recipient == recipients[0] or isinstance(error, Temporary | BadConfig):
                    raise error
                refused.append(f"The copy to {recipient} was refused: {reply.code} {reply.message}")
        return refused

    async def write(self, content: bytes) -> None:
        reply = await self._command("DATA")
        if reply.code != 354:
            raise _refusal("DATA", reply)
        protocol = self._say(content.replace(b"\r\n.", b"\r\n..") + b".\r\n")
        self._exchange.unsent = False
        reply = await protocol.read_response()
        self._exchange.reply += f"Message: {reply.code} {reply.message}\n"
        if 400 <= reply.code < 600:
            raise _refusal("the message", reply)
        if reply.code != 250:
            raise OutcomeUnknown(f"The mail server answered the message with {reply.code}.")


class Smtp(Provider):
    name = "smtp"
    channel = Channel.EMAIL
    settings_schema = SmtpSettings
    max_in_flight = 8

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._sender = mime.mailbox(settings["from_email"])
        self._connections = Connections(settings, own_name=self._sender.domain)

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        if message.attachments:
            email = await asyncio.to_thread(mime.build, message, self._sender)
        else:
            email = mime.build(message, self._sender)
        self._record(email, exchange)
        if kept := self._connections.kept():
            try:
                return await self._send_on(kept, email, exchange)
            except _Stale:
                exchange.reply = ""
        try:
            connection = await self._connections.open()
        except SendError as error:
            exchange.reply = str(error)
            raise
        return await self._send_on(connection, email, exchange)

    def _record(self, email: mime.Email, exchange: Exchange) -> None:
        server = self._connections
        exchange.request = (
            f"SMTP {server.host}:{server.port} ({server.security})\n"
            f"MAIL FROM:<{self._sender.address}>\n"
            + "".join([f"RCPT TO:<{recipient}>\n" for recipient in email.recipients])
        )
        # With the body, so that a sensitive event's subject and links are dropped too.
        exchange.request_body = email.headers.replace("\r\n", "\n")

    async def _send_on(
        self, connection: Connection, email: mime.Email, exchange: Exchange
    ) -> Receipt:
        transaction, kept = _Transaction(connection.smtp, exchange), connection.messages > 0
        try:
            await transaction.start(self._sender.address, kept)
            refused = await transaction.address(email.recipients)
            await transaction.write(email.content)
        except BaseException as error:
            if isinstance(error, SendError | _Stale):
                connection.quit()
            else:
                connection.abort()
            if not isinstance(error, SMTPException | OSError):
                raise
            if not exchange.unsent:
                raise OutcomeUnknown(f"The mail server gave no usable answer: {error}") from None
            if kept:
                raise _Stale from None
            raise Temporary(f"The mail server broke off before the message: {error}") from None
        self._connections.keep(connection)
        return Receipt(provider_id=email.message_id, detail="\n".join(refused))

    async def close(self) -> None:
        self._connections.close()
