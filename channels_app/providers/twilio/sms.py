"""Text messages through Twilio's Messages API."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from rest_framework import serializers

from channels_app.callbacks import ParsedCallback
from channels_app.errors import BadConfig, OutcomeUnknown
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import check_text_length, regex_field
from channels_app.providers.twilio import callbacks
from channels_app.providers.twilio.errors import explain
from channels_app.transport.addresses import is_public_url
from tenants.api.fields import reject_liquid
from tenants.api.serializers import SecretField, Strict

DEFAULT_BASE_URL = "https://api.twilio.com"
MAX_TEXT_LENGTH = 1600
MAX_VALIDITY_SECONDS = 36_000
# Makes Twilio retry a callback after a 5xx or a timeout. Its signature leaves out this fragment.
_RETRY_OPTIONS = "#rc=3&rp=ct,rt,5xx"

# Carries the exchange from `send` to `_post`. The SDK is between them, and cannot pass it on.
_exchange: ContextVar[Exchange] = ContextVar("exchange")


def _id_field(start: str, **options: Any) -> serializers.RegexField:
    message = f"Enter the id that starts with {start}."
    return regex_field(rf"^{start}[0-9A-Za-z]+\Z", message, max_length=34, **options)


class TwilioSettings(Strict):
    account_sid = _id_field("AC")
    auth_token = SecretField()
    from_number = serializers.CharField(max_length=40, required=False, validators=[reject_liquid])
    messaging_service_sid = _id_field("MG", required=False)
    signing_key = SecretField(required=False)
    base_url = UrlField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs.get("from_number") or attrs.get("messaging_service_sid")):
            message = "Give this or messaging_service_sid."
            raise serializers.ValidationError({"from_number": message})
        return attrs


class TwilioSms(HttpProvider):
    name = "twilio"
    channel = Channel.SMS
    settings_schema = TwilioSettings
    # Comes before the phone number in To and From.
    address_prefix = ""
    setup_steps = (
        "Receipts need no set-up, because each message asks for them.",
        "For STOP replies, open the phone number in Twilio's console, or its Messaging Service."
        " Set the webhook for incoming messages to the URL below, with HTTP POST.",
        "To check it, send a message through a rule. Send a test does not ask for a receipt.",
    )

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        if not (settings.get("account_sid") and settings.get("auth_token")):
            raise BadConfig("Twilio needs an account_sid and an auth_token.")
        self.base_url: str = settings.get("base_url", DEFAULT_BASE_URL).rstrip("/")
        self.is_twilio_host = self.base_url.endswith(".twilio.com")
        pair = f"{settings['account_sid']}:{settings['auth_token']}"
        self.credentials = {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"}
        self._messages: Any = None
        self._sdk_lock = asyncio.Lock()

    def build_content(self, message: Message) -> dict[str, str]:
        check_text_length(message.text, MAX_TEXT_LENGTH, "Twilio")
        return {"body": message.text}

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        fields = self._build_envelope(message) | self.build_content(message)
        async with self._sdk_lock:
            if self._messages is None:
                self._messages = await asyncio.to_thread(self._load_sdk)
        _exchange.set(exchange)
        created = await self._messages.create_async(**fields)
        return Receipt(provider_id=created.sid)

    def hear(self, request: HttpRequest, url: str) -> ParsedCallback:
        callbacks.verify(request, url, self.settings)
        return callbacks.parse(request, url, self.address_prefix)

    def _load_sdk(self) -> Any:
        from channels_app.providers.twilio import sdk

        return sdk.messages_resource(self.settings, self.base_url, self._post)

    def _build_envelope(self, message: Message) -> dict[str, Any]:
        fields: dict[str, Any] = {"to": self.address_prefix + message.address}
        if number := self.settings.get("from_number"):
            fields["from_"] = self.address_prefix + number.removeprefix(self.address_prefix)
        if service := self.settings.get("messaging_service_sid"):
            fields["messaging_service_sid"] = service
        url = message.callback_url
        # Twilio rejects a message whose callback is on a local host.
        if url and (not self.is_twilio_host or is_public_url(url)):
            fields["status_callback"] = f"{url}?delivery={message.id}{_RETRY_OPTIONS}"
        if message.expires_at:
            seconds_left = int((message.expires_at - timezone.now()).total_seconds())
            fields["validity_period"] = min(max(seconds_left, 1), MAX_VALIDITY_SECONDS)
        return fields

    async def _post(self, request: Request) -> Reply:
        request.credentials = self.credentials
        reply = await self.http.send(request, _exchange.get())
        # Raised here and not by the SDK, whose exceptions drop Retry-After.
        if not reply.ok:
            raise explain(reply)
        if not reply.json().get("sid"):
            raise OutcomeUnknown(f"Twilio returned HTTP {reply.status} without a message id.")
        return reply
