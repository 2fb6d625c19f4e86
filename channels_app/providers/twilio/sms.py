"""Text messages through Twilio's Messages API."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from rest_framework import serializers

from channels_app.callbacks import Heard
from channels_app.errors import BadConfig, BadContent, OutcomeUnknown
from channels_app.guard import UrlField
from channels_app.http import Client, Reply, Request
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.providers.twilio import callbacks
from channels_app.providers.twilio.errors import explain
from tenants.api.serializers import SecretField, Strict

API_URL = "https://api.twilio.com"
MAX_CHARACTERS = 1600
MAX_VALIDITY_SECONDS = 36_000

# The SDK stands between `send` and `_post`, and has no way to pass this on.
_exchange: ContextVar[Exchange] = ContextVar("exchange")


def _sid(prefix: str, **options: Any) -> serializers.RegexField:
    messages = {"invalid": f"Enter the id that starts with {prefix}."}
    return serializers.RegexField(
        rf"^{prefix}[0-9A-Za-z]+\Z", max_length=34, error_messages=messages, **options
    )


class TwilioSettings(Strict):
    account_sid = _sid("AC")
    auth_token = SecretField()
    from_number = serializers.CharField(max_length=40, required=False)
    messaging_service_sid = _sid("MG", required=False)
    signing_key = SecretField(required=False)
    base_url = UrlField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs.get("from_number") or attrs.get("messaging_service_sid")):
            raise serializers.ValidationError(
                {"from_number": "Give this or messaging_service_sid."}
            )
        return attrs


class TwilioSms(Provider):
    name = "twilio"
    channel = Channel.SMS
    settings_schema = TwilioSettings
    # What stands before a number in To and From.
    prefix = ""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        if not (settings.get("account_sid") and settings.get("auth_token")):
            raise BadConfig("Twilio needs an account_sid and an auth_token.")
        self.http = Client()
        self.base_url: str = settings.get("base_url", API_URL).rstrip("/")
        self.is_direct = self.base_url.endswith(".twilio.com")
        pair = f"{settings['account_sid']}:{settings['auth_token']}"
        self.credentials = {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"}
        self._messages: Any = None
        self._loading = asyncio.Lock()

    def content(self, message: Message) -> dict[str, str]:
        if len(message.text) > MAX_CHARACTERS:
            raise BadContent(
                f"The text has {len(message.text):,} characters; Twilio takes {MAX_CHARACTERS:,}."
            )
        return {"body": message.text}

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        fields = self._envelope(message) | self.content(message)
        async with self._loading:
            if self._messages is None:
                self._messages = await asyncio.to_thread(self._load_sdk)
        _exchange.set(exchange)
        created = await self._messages.create_async(**fields)
        return Receipt(provider_id=created.sid)

    def hear(self, request: HttpRequest, url: str) -> Heard:
        callbacks.verify(request, url, self.settings)
        return callbacks.parse(request, url, self.prefix)

    async def close(self) -> None:
        await self.http.close()

    def _load_sdk(self) -> Any:
        from channels_app.providers.twilio import sdk

        return sdk.messages(self.settings, self.base_url, self._post)

    def _envelope(self, message: Message) -> dict[str, Any]:
        fields: dict[str, Any] = {"to": self.prefix + message.address}
        if number := self.settings.get("from_number"):
            fields["from_"] = self.prefix + number.removeprefix(self.prefix)
        if service := self.settings.get("messaging_service_sid"):
            fields["messaging_service_sid"] = service
        if (url := message.callback_url) and (not self.is_direct or callbacks.twilio_can_call(url)):
            fields["status_callback"] = callbacks.status_callback(message)
        if message.expires_at:
            left = int((message.expires_at - timezone.now()).total_seconds())
            fields["validity_period"] = min(max(left, 1), MAX_VALIDITY_SECONDS)
        return fields

    async def _post(self, request: Request) -> Reply:
        request.credentials = self.credentials
        reply = await self.http.send(request, _exchange.get())
        # Named here, because the SDK's exceptions drop Retry-After.
        if not reply.ok:
            raise explain(reply)
        if not reply.json().get("sid"):
            raise OutcomeUnknown(f"Twilio answered HTTP {reply.status} without a message id.")
        return reply
