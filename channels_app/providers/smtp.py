"""Email through any SMTP server."""

import asyncio
from collections.abc import Mapping
from typing import Any

from aiosmtplib import SMTPException, SMTPResponse, SMTPServerDisconnected
from django.conf import settings as django_settings
from rest_framework import serializers

from channels_app.email import mime
from channels_app.email.mailboxes import Mailbox
from channels_app.errors import (
    BadConfig,
    OutcomeUnknown,
    Scope,
    SendError,
    Temporary,
)
from channels_app.guard import HostField, UrlField
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.email import EmailProvider, EmailSettings
from channels_app.providers.smtp_replies import reply_error
from channels_app.transport.oauth import tenant_id_field
from channels_app.transport.smtp_connections import DEFAULT_PORTS, Connection, ConnectionPool
from tenants.api.serializers import SecretField

_OAUTH_SETTINGS = ("tenant_id", "client_id", "client_secret", "token_url", "oauth_scope")


class SmtpSettings(EmailSettings):
    host = HostField()
    port = serializers.IntegerField(
        min_value=1,
        max_value=65535,
        required=False,
        help_text="By default 587 for starttls, 465 for tls and 25 for none.",
    )
    security = serializers.ChoiceField(list(DEFAULT_PORTS), default="starttls")
    username = serializers.CharField(required=False, allow_blank=True)
    password = SecretField(required=False, allow_blank=True)
    tenant_id = tenant_id_field(
        required=False, help_text="OAuth only: the Microsoft Entra directory."
    )
    client_id = serializers.CharField(required=False, help_text="OAuth only.")
    client_secret = SecretField(trim_whitespace=True, required=False, help_text="OAuth only.")
    token_url = UrlField(required=False, help_text="OAuth only: instead of the tenant ID.")
    oauth_scope = serializers.CharField(required=False, help_text="By default, Microsoft 365's.")

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if any(name in values for name in _OAUTH_SETTINGS):
            self._check_oauth(values)
        elif bool(values.get("username")) != bool(values.get("password")):
            missing = "password" if values.get("username") else "username"
            raise serializers.ValidationError({missing: "Give a username and a password, or none."})
        return values

    def _check_oauth(self, values: dict[str, Any]) -> None:
        required = "A login by OAuth needs this."
        problems = {name: required for name in ("client_id", "client_secret") if name not in values}
        if not ("tenant_id" in values or "token_url" in values):
            problems["tenant_id"] = "A login by OAuth needs this, or token_url."
        if values.get("password"):
            problems["password"] = "A login by OAuth takes no password. Set it to null."
        if values["security"] == "none":
            problems["security"] = "An access token is sent only over starttls or tls."
        if problems:
            raise serializers.ValidationError(problems)


class _StaleConnection(Exception):
    """A reused connection failed before the content was sent, so a new one can safely send it."""


class _Transaction:
    """Sends one message on one connection, and records each reply."""

    def __init__(self, connection: Connection, sender: str, exchange: Exchange) -> None:
        self._connection = connection
        self._sender = sender
        self._exchange = exchange

    async def _command(self, line: str, timeout: float | None = None) -> SMTPResponse:
        # No command can be injected: `mime` rejects an address that has a line break.
        reply = await self._connection.write(f"{line}\r\n".encode()).read_response(timeout)
        self._exchange.reply += f"{line}: {reply.code} {reply.message}\n"
        if reply.code == 421:
            # The server is closing, whichever recipient it was asked about.
            self._exchange.timeout_scope = Scope.CONFIG
            raise SMTPServerDisconnected(f"{reply.code} {reply.message}")
        return reply

    async def mail_from(self, reused: bool) -> None:
        # A connection that a firewall has dropped never replies. Leave time to open a new one.
        timeout = django_settings.TIDINGS_MAX_PROVIDER_SECONDS / 3 if reused else None
        reply = await self._command(f"MAIL FROM:<{self._sender}>", timeout)
        if reply.code != 250:
            raise _StaleConnection if reused else reply_error("MAIL", reply, self._sender)

    async def rcpt_to(self, recipients: tuple[str, ...]) -> list[str]:
        """Return a note for each cc or bcc that is refused permanently. The message still goes."""
        refused = []
        for recipient in recipients:
            # A server may ask the recipient's own domain before it replies.
            is_copy = recipient != recipients[0]
            self._exchange.timeout_scope = Scope.MESSAGE if is_copy else Scope.ROUTE
            reply = await self._command(f"RCPT TO:<{recipient}>")
            self._exchange.timeout_scope = Scope.CONFIG
            if reply.code not in (250, 251):
                error = reply_error("RCPT", reply, self._sender, is_copy=is_copy)
                if not is_copy or isinstance(error, Temporary | BadConfig):
                    raise error
                refused.append(f"The copy to {recipient} was refused: {reply.code} {reply.message}")
        return refused

    async def data(self, content: bytes) -> None:
        reply = await self._command("DATA")
        if reply.code != 354:
            raise reply_error("DATA", reply, self._sender)
        protocol = self._connection.write(content.replace(b"\r\n.", b"\r\n..") + b".\r\n")
        self._exchange.unsent = False
        reply = await protocol.read_response()
        self._exchange.reply += f"Message: {reply.code} {reply.message}\n"
        if 400 <= reply.code < 600:
            raise reply_error("the message", reply, self._sender)
        if reply.code != 250:
            raise OutcomeUnknown(f"The mail server replied to the message with {reply.code}.")


class Smtp(EmailProvider):
    name = "smtp"
    settings_schema = SmtpSettings
    max_in_flight = 8

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._pool = ConnectionPool(settings, self.sender)

    async def send_as(self, sender: Mailbox, message: Message, exchange: Exchange) -> Receipt:
        if message.has_files:
            email = await asyncio.to_thread(mime.build, message, sender)
        else:
            email = mime.build(message, sender)
        exchange.request = (
            f"SMTP {self._pool.host}:{self._pool.port} ({self._pool.security})\n"
            f"MAIL FROM:<{email.sender}>\n"
            + "".join([f"RCPT TO:<{recipient}>\n" for recipient in email.recipients])
        )
        # Recorded as the body, so that a sensitive event's subject and links are not stored.
        exchange.request_body = email.headers.replace("\r\n", "\n")
        if idle := self._pool.take_idle():
            exchange.secrets = idle.secrets
            try:
                return await self._send_on(idle, email, exchange)
            except _StaleConnection:
                exchange.reply, exchange.timeout_scope = "", Scope.CONFIG
        try:
            connection = await self._pool.open(exchange)
        except SendError as error:
            exchange.reply = str(error)
            raise
        return await self._send_on(connection, email, exchange)

    async def _send_on(
        self, connection: Connection, email: mime.Email, exchange: Exchange
    ) -> Receipt:
        transaction = _Transaction(connection, email.sender, exchange)
        reused = connection.messages_sent > 0
        try:
            await transaction.mail_from(reused)
            refused = await transaction.rcpt_to(email.recipients)
            await transaction.data(email.content)
        except BaseException as error:
            if isinstance(error, SendError | _StaleConnection):
                connection.quit()
            else:
                connection.abort()
            if not isinstance(error, SMTPException | OSError):
                raise
            if not exchange.unsent:
                raise OutcomeUnknown(f"The mail server gave no usable reply: {error}") from None
            if reused:
                raise _StaleConnection from None
            text = f"The mail connection failed before the message: {error}"
            raise Temporary(text, scope=exchange.timeout_scope) from None
        self._pool.put_back(connection)
        return Receipt(provider_id=email.message_id, detail="\n".join(refused))

    async def close(self) -> None:
        await self._pool.close()
