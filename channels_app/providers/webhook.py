"""Posts the event to a tenant's URL, signed as Standard Webhooks."""

import hmac
import re
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from datetime import UTC
from typing import Any

import msgspec
from rest_framework import serializers
from yarl import URL

from channels_app.errors import BadRecipient, Scope, SendError, Temporary, Throttled
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request, status_error
from channels_app.messages import Channel, Exchange, Message
from tenants.api.serializers import SecretField, Strict
from tenants.webhook_urls import redact_url

SECRET_PREFIX = "whsec_"
MAX_HEADERS = 20
MIN_TOKEN_LENGTH = 8
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]{1,100}", re.ASCII)
_HEADER_VALUE = re.compile(r"[ -~]{0,4096}")
_RESERVED_HEADERS = re.compile(
    r"webhook-(id|timestamp|signature)|content-(type|length|encoding)|accept-encoding"
    r"|host|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect",
    re.IGNORECASE,
)


def decode_secret(secret: str) -> bytes:
    encoded = secret.removeprefix(SECRET_PREFIX)
    return b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def sign(key: bytes, message_id: str, timestamp: int | str, body: bytes) -> str:
    # Not hmac.digest: it releases the GIL, and taking it again costs far more than the hash.
    mac = hmac.new(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{b64encode(mac.digest()).decode()}"


def validate_secret(secret: str) -> None:
    try:
        size = len(decode_secret(secret))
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
        if _RESERVED_HEADERS.fullmatch(name):
            raise serializers.ValidationError(f"{name} is set by Tidings.")
        if not _HEADER_VALUE.fullmatch(value):
            message = f"The value of {name} must be one line of at most 4096 ASCII characters."
            raise serializers.ValidationError(message)


class WebhookSettings(Strict):
    url = UrlField()
    secret = SecretField(validators=[validate_secret])
    previous_secret = SecretField(
        validators=[validate_secret],
        required=False,
        help_text="Adds a second signature, while the receiver moves to the new secret.",
    )
    headers = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        write_only=True,
        validators=[validate_headers],
    )


def encode_body(message: Message) -> bytes:
    """Encode the body: the same bytes on every attempt, with the producer's data unchanged."""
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
    secret_urls = frozenset({"url"})

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        names = ("secret", "previous_secret")
        self._keys = [decode_secret(settings[name]) for name in names if name in settings]
        self._redact_url = redact_url(settings["url"]) != settings["url"]

    @classmethod
    def new_secrets(cls) -> dict[str, str]:
        return {"secret": SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()}

    @classmethod
    def reply_secrets(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        """An error page or a redirect may repeat the URL's path and query, or a part of them."""
        url = URL(settings["url"])
        parts = [*url.parts, *(value or name for name, value in url.query.items())]
        tokens = {part for part in parts if len(part) >= MIN_TOKEN_LENGTH}
        return {url.raw_path_qs, url.path, url.raw_query_string, *tokens} - {"", "/"}

    async def request(self, message: Message, exchange: Exchange) -> Request:
        body, now = encode_body(message), int(time.time())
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
            redact_url=self._redact_url,
        )

    def explain(self, reply: Reply) -> SendError:
        text = f"The receiver returned HTTP {reply.status}."
        if reply.status == 410:
            return BadRecipient(f"{text} It wants no more webhooks.", suppress="gone")
        if isinstance(usual := status_error(reply), Throttled):
            # Without a Retry-After, a receiver may be limiting only this kind of event.
            scope = Scope.CONFIG if reply.retry_after else Scope.MESSAGE
            return Throttled(text, retry_after=reply.retry_after, scope=scope)
        if 300 <= reply.status < 400:
            return Temporary(f"{text} Redirects are not followed.", scope=Scope.CONFIG)
        # Even a 400 or a 404 is temporary: it most often comes from a bad deploy of the receiver.
        return Temporary(text, scope=usual.scope if isinstance(usual, Temporary) else None)
