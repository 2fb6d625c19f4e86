"""Email through Microsoft Graph's sendMail, as an application with a client secret."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from rest_framework import serializers

from channels_app import mime
from channels_app.errors import BadConfig, BadContent, OutcomeUnknown, SendError, Temporary
from channels_app.guard import UrlField
from channels_app.http import Client, Reply, Request, status_error
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.providers.smtp import validate_mailbox
from tenants.api.serializers import SecretField, Strict

BASE_URL = "https://graph.microsoft.com"
MAX_REQUEST_BYTES = 4 * 1024 * 1024
# Of a token's life, so that none runs out on the way.
RENEW_AFTER = 0.9


class GraphSettings(Strict):
    tenant_id = serializers.RegexField(
        r"\A[A-Za-z0-9][A-Za-z0-9.-]{0,252}\Z",
        error_messages={"invalid": "Enter the directory's id or one of its domains."},
    )
    client_id = serializers.CharField()
    client_secret = SecretField(trim_whitespace=True)
    from_email = serializers.CharField(validators=[validate_mailbox])
    user = serializers.CharField(required=False)
    base_url = UrlField(required=False)
    token_url = UrlField(required=False)


@dataclass(slots=True)
class _Token:
    value: str
    renew_at: float
    has_worked: bool = False


class _Tokens:
    """Sends that need a token at the same moment share one request, and its failure."""

    def __init__(self, http: Client, settings: Mapping[str, Any], resource: str) -> None:
        self._http = http
        self._request = Request(
            settings.get("token_url")
            or f"https://login.microsoftonline.com/{settings['tenant_id']}/oauth2/v2.0/token",
            form={
                "grant_type": "client_credentials",
                "client_id": settings["client_id"],
                "client_secret": settings["client_secret"],
                "scope": f"{resource}/.default",
            },
        )
        self._token: _Token | None = None
        self._fetching: asyncio.Task[_Token] | None = None

    async def get(self) -> _Token:
        if self._token and time.monotonic() < self._token.renew_at:
            return self._token
        if self._fetching is None or self._fetching.done():
            self._fetching = asyncio.create_task(self._fetch())
        # Shielded, so that one send's deadline does not cancel the request for the others.
        return await asyncio.shield(self._fetching)

    async def _fetch(self) -> _Token:
        reply = await self._http.fetch(self._request)
        said = reply.json()
        if not reply.ok:
            error = status_error(reply, f"no token. {said.get('error_description', '')}".strip())
            raise BadConfig(str(error)) if isinstance(error, BadContent) else error
        try:
            life = float(said["expires_in"]) * RENEW_AFTER
            self._token = _Token(str(said["access_token"]), time.monotonic() + life)
        except (KeyError, TypeError, ValueError):
            raise Temporary("The token endpoint answered without a token.") from None
        return self._token


def _explain(reply: Reply) -> SendError:
    if reply.ok:
        return OutcomeUnknown(f"The provider answered HTTP {reply.status}, where Graph says 202.")
    said = reply.json().get("error")
    if not isinstance(said, dict):
        return status_error(reply)
    error = status_error(reply, f"{said.get('code')}: {said.get('message')}")
    # These are about the sender's mailbox, whatever the status.
    if said.get("code") in ("ErrorInvalidUser", "MailboxNotEnabledForRESTAPI"):
        return BadConfig(str(error))
    return error


class Graph(Provider):
    name = "graph"
    channel = Channel.EMAIL
    settings_schema = GraphSettings
    # Graph's limit for one application and mailbox.
    max_in_flight = 4

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        base_url = (settings.get("base_url") or BASE_URL).rstrip("/").removesuffix("/v1.0")
        self._sender = mime.mailbox(settings["from_email"])
        user = quote(settings.get("user") or self._sender.address, safe="@")
        self._url = f"{base_url}/v1.0/users/{user}/sendMail"
        self._http = Client()
        # A national cloud is its own resource; a proxy stands for the global one.
        national = base_url.endswith((".microsoft.us", ".chinacloudapi.cn"))
        self._tokens = _Tokens(self._http, settings, base_url if national else BASE_URL)

    def _write(self, message: Message) -> tuple[mime.Email, bytes]:
        email = mime.build(message, self._sender)
        # There is no envelope: Exchange reads blind copies from this header, and removes it.
        blind = ",\r\n ".join([mime.mailbox(text).address for text in message.bcc])
        body = b64encode((f"Bcc: {blind}\r\n".encode() if blind else b"") + email.content)
        if len(body) > MAX_REQUEST_BYTES:
            raise BadContent(
                f"The email is {len(body):,} bytes once encoded; Graph takes {MAX_REQUEST_BYTES:,}."
            )
        return email, body

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        if message.attachments:
            email, body = await asyncio.to_thread(self._write, message)
        else:
            email, body = self._write(message)
        token = await self._tokens.get()
        exchange.secrets = (token.value,)
        headers = {"Content-Type": "text/plain", "Authorization": f"Bearer {token.value}"}
        try:
            reply = await self._http.send(Request(self._url, headers=headers, body=body), exchange)
        finally:
            exchange.request_body = email.headers.replace("\r\n", "\n")
        if reply.status == 202:
            token.has_worked = True
            return Receipt(provider_id=email.message_id)
        if reply.status in (401, 403):
            # A token keeps the permissions it was made with, so a mended app needs a new one.
            token.renew_at = 0
        if reply.status == 401 and token.has_worked:
            raise Temporary("Graph no longer takes the token. The next attempt gets a new one.")
        raise _explain(reply)

    async def close(self) -> None:
        await self._http.close()
