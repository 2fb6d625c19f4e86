"""Verifies the signature of an incoming webhook, and finds its event type and id."""

import hmac
import re
import time
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote_to_bytes

from rest_framework.exceptions import ValidationError

from channels_app.providers.webhook import decode_secret, sign
from notifications.models.sources import SourceKind
from tenants.api.problems import Problem

DEFAULT_EVENT_TYPE = "webhook"
TOLERANCE_SECONDS = 300

Headers = Mapping[str, str]


def _any_equal(expected: str, given: Iterable[str]) -> bool:
    return any(hmac.compare_digest(expected.encode(), one.encode()) for one in given)


def _hex_hmac(secret: str, payload: bytes) -> str:
    return hmac.digest(secret.encode(), payload, "sha256").hex()


def has_valid_signature(body: bytes, signature: str, secret: str) -> bool:
    return _any_equal(_hex_hmac(secret, body), [signature.strip().lower().removeprefix("sha256=")])


def _check_timestamp(timestamp: str) -> None:
    is_number = re.fullmatch(r"[0-9]{1,12}", timestamp)
    if not is_number or abs(time.time() - int(timestamp)) > TOLERANCE_SECONDS:
        detail = f"The signature's time is not within {TOLERANCE_SECONDS} seconds of ours."
        raise Problem(401, "stale_signature", detail)


def _optional_text(fields: Any, name: str) -> str:
    value = fields.get(name) if isinstance(fields, Mapping) else None
    return value if isinstance(value, str) else ""


def _required_text(fields: Any, name: str) -> str:
    if not (value := _optional_text(fields, name)):
        raise ValidationError({name: "This source's webhooks must have this, as text."})
    return value


class Scheme:
    """How one kind of source signs and formats its webhooks."""

    header: str

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        """Returns whether the signature is valid. Raises if it is valid but too old."""
        raise NotImplementedError

    def check(self, headers: Headers, body: bytes, secrets: Iterable[str]) -> None:
        """Raises unless one of the secrets signed the request."""
        if not any(self.verify(headers, body, secret) for secret in secrets):
            detail = f"{self.header} is not a signature of this request under the source's secret."
            raise Problem(401, "bad_signature", detail)

    def extract_json(self, body: bytes) -> bytes:
        return body

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        """Returns the event's type, and the webhook's id, which a redelivery repeats."""
        raise NotImplementedError


class GitHubScheme(Scheme):
    header = "X-Hub-Signature-256"

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        return has_valid_signature(body, headers.get(self.header, ""), secret)

    def extract_json(self, body: bytes) -> bytes:
        """GitHub's default content type is a form with one field."""
        if not body.startswith(b"payload="):
            return body
        return unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        parts = [_required_text(headers, "X-GitHub-Event"), _optional_text(data, "action")]
        return ".".join(filter(None, parts)), _required_text(headers, "X-GitHub-Delivery")


class StripeScheme(Scheme):
    header = "Stripe-Signature"

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        pairs = [pair.strip().partition("=") for pair in headers.get(self.header, "").split(",")]
        timestamp = next((value for name, _, value in pairs if name == "t"), "")
        # Unlike Standard Webhooks, the key is the whole whsec_ string.
        expected = _hex_hmac(secret, f"{timestamp}.".encode() + body)
        if is_valid := _any_equal(expected, (value for name, _, value in pairs if name == "v1")):
            _check_timestamp(timestamp)
        return is_valid

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        return _required_text(data, "type"), _required_text(data, "id")


class StandardScheme(Scheme):
    header = "webhook-signature"

    def _prefix(self, headers: Headers) -> str:
        """Svix sends the same headers under its own names. All three must come from one set."""
        return "svix" if "svix-signature" in headers and self.header not in headers else "webhook"

    def verify(self, headers: Headers, body: bytes, secret: str) -> bool:
        prefix = self._prefix(headers)
        timestamp = headers.get(f"{prefix}-timestamp", "")
        expected = sign(decode_secret(secret), headers.get(f"{prefix}-id", ""), timestamp, body)
        if is_valid := _any_equal(expected, headers.get(f"{prefix}-signature", "").split()):
            _check_timestamp(timestamp)
        return is_valid

    def identify(self, headers: Headers, data: Any) -> tuple[str, str]:
        event_type = _optional_text(data, "type") or DEFAULT_EVENT_TYPE
        return event_type, _required_text(headers, f"{self._prefix(headers)}-id")


SCHEMES: dict[str, Scheme] = {
    SourceKind.GITHUB: GitHubScheme(),
    SourceKind.STRIPE: StripeScheme(),
    SourceKind.STANDARD: StandardScheme(),
}
