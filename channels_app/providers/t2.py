"""WhatsApp through T2 Communicate. Unverified: based on other clients, not on T2's documents."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app.errors import BadContent, Scope, SendError, Temporary
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request, login_error, status_error
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.whatsapp.wording import to_one_line
from tenants.api.serializers import SecretField, Strict

DEFAULT_BASE_URL = "https://communicateapi.t2.sa/api"
SEPARATOR = "##"
# A token lasts an hour.
TOKEN_RENEWAL_SECONDS = 3300


class T2Settings(Strict):
    email = serializers.EmailField()
    password = SecretField()
    base_url = UrlField(required=False)


class T2(HttpProvider):
    name = "t2"
    channel = Channel.WHATSAPP
    settings_schema = T2Settings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._url = settings.get("base_url", DEFAULT_BASE_URL).rstrip("/")
        self._token = ""
        self._renew_at = 0.0
        self._login_lock = asyncio.Lock()

    async def request(self, message: Message, exchange: Exchange) -> Request:
        text = _build_text(message)
        async with self._login_lock:
            if time.monotonic() >= self._renew_at:
                self._token = await self._log_in()
                self._renew_at = time.monotonic() + TOKEN_RENEWAL_SECONDS
        exchange.secrets = (self._token,)
        return Request(
            f"{self._url}/message/send-custom",
            credentials={"Authorization": f"Bearer {self._token}"},
            json={"recipient": {"id": message.address.lstrip("+")}, "message": {"text": text}},
        )

    def receipt(self, reply: Reply) -> Receipt:
        body = reply.json()
        return Receipt(provider_id=str(body.get("messageId") or body["id"]))

    def explain(self, reply: Reply) -> SendError:
        if reply.status == 401:
            self._renew_at = 0.0
            text = "T2 no longer accepts its token. The next attempt logs in again."
            return Temporary(text, scope=Scope.CONFIG)
        return _explain(reply)

    async def _log_in(self) -> str:
        login = {name: self.settings[name] for name in ("email", "password")}
        reply = await self.http.fetch(Request(f"{self._url}/auth/login", json=login))
        if not reply.ok:
            raise login_error(_explain(reply))
        if not (token := reply.json().get("token")):
            raise Temporary("T2 returned no token for the login.", scope=Scope.CONFIG)
        return str(token)


def _explain(reply: Reply) -> SendError:
    body = reply.json()
    return status_error(reply, str(body.get("message") or body.get("Message") or ""))


def _build_text(message: Message) -> str:
    """The text to send. T2 takes a template as "##name##value##value"."""
    if not (template := message.whatsapp):
        if message.text.lstrip().startswith(SEPARATOR):
            raise BadContent(f"T2 would take a text that starts with {SEPARATOR} for a template.")
        return message.text
    if template.header or template.buttons:
        raise BadContent("Only a template's body takes parameters with T2.")
    values = [to_one_line(value) for value in template.body.values()]
    if any(SEPARATOR in f"#{value}#" for value in values):
        raise BadContent(f"With T2, a parameter cannot hold {SEPARATOR}, or start or end with #.")
    return SEPARATOR + SEPARATOR.join([template.name, *values])
