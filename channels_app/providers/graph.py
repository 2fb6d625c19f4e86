"""Email through Microsoft Graph's sendMail, as an application with a client secret."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from rest_framework import serializers

from channels_app.email import mime
from channels_app.email.mailboxes import Mailbox, parse_mailbox
from channels_app.errors import BadConfig, OutcomeUnknown, Scope, SendError, Temporary
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request, status_error
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.base import check_email_size
from channels_app.providers.email import EmailProvider, EmailSettings
from channels_app.transport.oauth import TokenCache, tenant_id_field
from tenants.api.serializers import SecretField

DEFAULT_BASE_URL = "https://graph.microsoft.com"
MAX_EMAIL_BYTES = 4 * 1024 * 1024
# These are about the sender's mailbox, whatever the status.
_BAD_CONFIG_CODES = ("ErrorInvalidUser", "MailboxNotEnabledForRESTAPI")


class GraphSettings(EmailSettings):
    tenant_id = tenant_id_field()
    client_id = serializers.CharField()
    client_secret = SecretField(trim_whitespace=True)
    user = serializers.CharField(required=False)
    base_url = UrlField(required=False)
    token_url = UrlField(required=False)


class Graph(EmailProvider, HttpProvider):
    name = "graph"
    settings_schema = GraphSettings
    # Graph's limit for one application and mailbox.
    max_in_flight = 4
    has_envelope = False

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        base_url = (settings.get("base_url") or DEFAULT_BASE_URL).rstrip("/").removesuffix("/v1.0")
        user = quote(settings.get("user") or self.sender.address, safe="@")
        self._url = f"{base_url}/v1.0/users/{user}/sendMail"
        # A national cloud is its own OAuth resource. Any other URL is a proxy for the global cloud.
        is_national = base_url.endswith((".microsoft.us", ".chinacloudapi.cn"))
        resource = base_url if is_national else DEFAULT_BASE_URL
        self._tokens = TokenCache(self.http, settings, f"{resource}/.default")

    def _encode(self, sender: Mailbox, message: Message) -> tuple[mime.Email, bytes]:
        email = mime.build(message, sender, has_envelope=False)
        # There is no envelope: Exchange reads blind copies from this header, and removes it.
        bcc = ",\r\n ".join([parse_mailbox(text).address for text in message.bcc])
        body = b64encode((f"Bcc: {bcc}\r\n".encode() if bcc else b"") + email.content)
        check_email_size(len(body), MAX_EMAIL_BYTES, "Graph")
        return email, body

    async def send_as(self, sender: Mailbox, message: Message, exchange: Exchange) -> Receipt:
        if message.has_files:
            email, body = await asyncio.to_thread(self._encode, sender, message)
        else:
            email, body = self._encode(sender, message)
        token = await self._tokens.get()
        exchange.secrets = (token.value,)
        headers = {"Content-Type": "text/plain", "Authorization": f"Bearer {token.value}"}
        try:
            reply = await self.http.send(Request(self._url, headers=headers, body=body), exchange)
        finally:
            exchange.request_body = email.headers.replace("\r\n", "\n")
        if reply.status == 202:
            token.has_worked = True
            return Receipt(provider_id=email.message_id)
        if reply.status in (401, 403):
            token.discard()
        if reply.status == 401 and token.has_worked:
            text = "Graph no longer accepts the token. The next attempt gets a new one."
            raise Temporary(text, scope=Scope.CONFIG)
        raise self.explain(reply)

    def explain(self, reply: Reply) -> SendError:
        if reply.ok:
            return OutcomeUnknown(f"The provider returned HTTP {reply.status} instead of 202.")
        details = reply.json().get("error")
        if not isinstance(details, dict):
            return status_error(reply)
        error = status_error(reply, f"{details.get('code')}: {details.get('message')}")
        if details.get("code") == "ErrorSendAsDenied":
            return BadConfig(str(error), is_about_sender=True)
        return BadConfig(str(error)) if details.get("code") in _BAD_CONFIG_CODES else error
