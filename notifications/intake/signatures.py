"""How each kind of source signs its webhooks, and where it puts their type and id."""

import hmac
import re
import time
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote_to_bytes

from rest_framework.exceptions import ValidationError

from channels_app.providers.webhook import key_of, sign
from notifications.models.sources import SourceKind
from tenants.api.problems import Problem

DEFAULT_TYPE = "webhook"
TOLERANCE_SECONDS = 300

Headers = Mapping[str, str]


def _any_equal(expected: str, given: Iterable[str]) -> bool:
    return any(hmac.compare_digest(expected.encode(), one.encode()) for one in given)


def _hex_hmac(secret: str, signed: bytes) -> str:
    return hmac.digest(secret.encode(), signed, "sha256").hex()


def is_signed(body: bytes, signature: str, secret: str) -> bool:
    return _any_equal(_hex_hmac(secret, body), [signature.strip().lower().removeprefix("sha256=")])


def _check_fresh(timestamp: str) -> None:
    is_time = re.fullmatch(r"[0-9]{1,12}", timestamp)
    if not is_time or abs(time.time() - int(timestamp)) > TOLERANCE_SECONDS:
        detail = f"The signature's time is not within {TOLERANCE_SECONDS} seconds of ours."
        raise Problem(401, "stale_signature", detail)


def _text(fields: Any, name: str) -> str:
    value = fields.get(name) if isinstance(fields, Mapping) else None
    return value if isinstance(value, str) else ""


def _required(fields: Any, name: str) -> str:
    if not (value := _text(fields, name)):
        raise ValidationError({name: "This source's webhooks must have this, as text."})
    return value


class Scheme:
    header: str

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        """Whether the secret signed it. A true signature that is too old raises."""
        raise NotImplementedError

    def json_in(self, body: bytes) -> bytes:
        return body

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        """The event's type, and the id that a redelivery repeats."""
        raise NotImplementedError


class GitHub(Scheme):
    header = "X-Hub-Signature-256"

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        return is_signed(body, headers.get(self.header, ""), secret)

    def json_in(self, body: bytes) -> bytes:
        """GitHub's default content type is a form with one field."""
        if not body.startswith(b"payload="):
            return body
        return unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        parts = [_required(headers, "X-GitHub-Event"), _text(data, "action")]
        return ".".join(filter(None, parts)), _required(headers, "X-GitHub-Delivery")


class Stripe(Scheme):
    header = "Stripe-Signature"

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        pairs = [pair.strip().partition("=") for pair in headers.get(self.header, "").split(",")]
        timestamp = next((value for name, _, value in pairs if name == "t"), "")
        # Unlike Standard Webhooks, the key is the whole whsec_ string.
        expected = _hex_hmac(secret, f"{timestamp}.".encode() + body)
        if signed := _any_equal(expected, (value for name, _, value in pairs if name == "v1")):
            _check_fresh(timestamp)
        return signed

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        return _required(data, "type"), _required(data, "id")


class Standard(Scheme):
    header = "webhook-signature"

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        timestamp = headers.get("webhook-timestamp", "")
        expected = sign(key_of(secret), headers.get("webhook-id", ""), timestamp, body)
        if signed := _any_equal(expected, headers.get(self.header, "").split()):
            _check_fresh(timestamp)
        return signed

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        return _text(data, "type") or DEFAULT_TYPE, _required(headers, "webhook-id")


SCHEMES: dict[str, Scheme] = {
    SourceKind.GITHUB: GitHub(),
    SourceKind.STRIPE: Stripe(),
    SourceKind.STANDARD: Standard(),
}
