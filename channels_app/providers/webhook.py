"""Posts the event to a tenant's URL, signed as Standard Webhooks."""

import hmac
import re
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from datetime import UTC
from typing import Any

import msgspec
from rest_framework import serializers

from channels_app.errors import BadRecipient, SendError, Temporary, Throttled
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request, status_error
from channels_app.messages import Channel, Exchange, Message
from tenants.api.serializers import SecretField, Strict

SECRET_PREFIX = "whsec_"
MAX_HEADERS = 20
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]{1,100}", re.ASCII)
_HEADER_VALUE = re.compile(r"[ -~]{0,4096}")
_OUR_HEADERS = re.compile(
    r"webhook-(id|timestamp|signature)|content-(type|length|encoding)|accept-encoding"
    r"|host|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect",
    re.IGNORECASE,
)


def key_of(secret: str) -> bytes:
    encoded = secret.removeprefix(SECRET_PREFIX)
    return b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def sign(key: bytes, message_id: str, timestamp: int | str, body: bytes) -> str:
    # Not hmac.digest: it gives up the GIL, and getting that back costs far more than the hash.
    mac = hmac.new(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{b64encode(mac.digest()).decode()}"


def validate_secret(secret: str) -> None:
    try:
        size = len(key_of(secret))
    except ValueError:
        size = 0
    if not (secret.startswith(SECRET_PREFIX) and 24 <= size <= 64):
        raise serializers.ValidationError("Enter whsec_ followed by 24 to 64 bytes in base64.")


def validate_headers(headers: Mapping[str, str]) -> None:
    if len(headers) > MAX_HEADERS:
        raise serializers.ValidationError(f"Give at most {MAX_HEADERS} headers.")
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise serializers.ValidationError(f"{name[:100]!r} is not a header name.")
        if _OUR_HEADERS.fullmatch(name):
            raise serializers.ValidationError(f"{name} is set by Tidings.")
        if not _HEADER_VALUE.fullmatch(value):
            raise serializers.ValidationError(
                f"The value of {name} must be one line of at most 4096 ASCII characters."
            )


class WebhookSettings(Strict):
    url = UrlField()
    secret = SecretField(validators=[validate_secret])
    previous_secret = SecretField(
        validators=[validate_secret],
        required=False,
        help_text="Signs too, while the receiver moves to the new secret.",
    )
    headers = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        write_only=True,
        validators=[validate_headers],
    )


def body_of(message: Message) -> bytes:
    """The same bytes on every attempt, with the data exactly as the producer wrote it."""
    event = message.event
    return msgspec.json.encode(
        {
            "id": event.id,
            "type": event.type,
            "source": event.source,
            "created_at": event.created_at.astimezone(UTC),
            "data": msgspec.Raw(event.data),
        }
    )


class Webhook(HttpProvider):
    name = "webhook"
    channel = Channel.WEBHOOK
    settings_schema = WebhookSettings
    signing_secrets = frozenset({"secret", "previous_secret"})

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._keys = [key_of(settings[n]) for n in ("secret", "previous_secret") if n in settings]

    @classmethod
    def made_secrets(cls) -> dict[str, str]:
        return {"secret": SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()}

    async def request(self, message: Message, exchange: Exchange) -> Request:
        body, now = body_of(message), int(time.time())
        signatures = [sign(key, message.id, now, body) for key in self._keys]
        return Request(
            self.settings["url"],
            headers={
                "Content-Type": "application/json",
                "webhook-id": message.id,
                "webhook-timestamp": str(now),
                "webhook-signature": " ".join(signatures),
            },
            credentials=self.settings.get("headers") or {},
            body=body,
        )

    def explain(self, reply: Reply) -> SendError:
        text = f"The receiver answered HTTP {reply.status}."
        if reply.status == 410:
            return BadRecipient(f"{text} It wants no more webhooks.", suppress="gone")
        if isinstance(status_error(reply), Throttled):
            return Throttled(text, retry_after=reply.retry_after)
        if 300 <= reply.status < 400:
            return Temporary(f"{text} Redirects are not followed.")
        # Even a 400 or a 404 is most often a receiver in the middle of a bad deploy.
        return Temporary(text)
