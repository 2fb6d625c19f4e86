"""Email through Twilio SendGrid."""

import time
from base64 import b64decode, b64encode
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePublicKey
from cryptography.hazmat.primitives.serialization import load_der_public_key
from django.core.mail import EmailMultiAlternatives
from django.http import HttpRequest
from rest_framework import serializers

from channels_app.errors import BadConfig, SendError, Throttled
from channels_app.guard import UrlField
from channels_app.http import Reply, parse_retry_after, status_error
from channels_app.providers.anymail import (
    SECRET_STEP,
    AnymailHttpProvider,
    AnymailSettings,
    api_key_field,
)

DEFAULT_BASE_URL = "https://api.sendgrid.com"
_SUPPRESSING_REASONS = {
    "bounced address": "hard_bounce",
    "invalid": "hard_bounce",
    "spam reporting address": "complaint",
}


def validate_verification_key(text: str) -> None:
    try:
        key = load_der_public_key(b64decode(text, validate=True))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, EllipticCurvePublicKey):
        raise serializers.ValidationError("Enter the key as SendGrid shows it: one line of base64.")


class SendGridSettings(AnymailSettings):
    api_key = api_key_field()
    verification_key = serializers.CharField(required=False, validators=[validate_verification_key])
    base_url = UrlField(required=False)


class SendGrid(AnymailHttpProvider):
    name = "sendgrid"
    settings_schema = SendGridSettings
    backend_path = "anymail.backends.sendgrid.EmailBackend"
    view_path = "anymail.webhooks.sendgrid.SendGridTrackingWebhookView"
    max_email_bytes = 30 * 1000 * 1000
    accepted_status = 202
    setup_steps = (
        SECRET_STEP,
        "In SendGrid, open Settings → Mail Settings → Event Webhooks.",
        "Create a webhook with the URL, for Delivered, Deferred, Bounced, Dropped and Spam"
        " Reports. If you turn on its signature, save its verification key in this config.",
        "Send an email. Its receipt is the first call.",
    )

    def backend_options(self) -> dict[str, Any]:
        api_url = self.api_url(DEFAULT_BASE_URL, "/v3")
        return {"api_key": self.settings["api_key"], "api_url": api_url}

    def build_payload(self, email: EmailMultiAlternatives) -> Any:
        """Anymail drops a type's parameters. SendGrid refuses a charset, but takes a `method`."""
        payload = super().build_payload(email)
        part: Any
        for part, sent in zip(email.attachments, payload.data.get("attachments", ()), strict=True):
            if sent["type"] == "text/calendar" and (method := part.get_param("method")):
                sent["type"] += f"; method={method}"
            elif part.get_content_charset("utf-8") != "utf-8":
                # Anymail has converted the file to UTF-8.
                sent["content"] = b64encode(part.get_payload(decode=True)).decode()
        return payload

    def explain(self, reply: Reply) -> SendError:
        reset = reply.headers.get("X-RateLimit-Reset", "")
        if reply.status == 429 and reset.isdecimal():
            wait = reply.retry_after or parse_retry_after(str(float(reset) - time.time()))
            return Throttled("The provider returned HTTP 429.", retry_after=wait)
        problems = reply.json()["errors"]
        error = status_error(reply, " ".join([problem["message"] for problem in problems]))
        if any(problem.get("field") in ("from", "from.email") for problem in problems):
            return BadConfig(str(error), is_about_sender=True)
        return error

    def view_options(self) -> dict[str, Any]:
        return {"tracking_webhook_verification_key": self.settings.get("verification_key")}

    def parse_events(self, view: Any, request: HttpRequest) -> list[Any]:
        events = super().parse_events(view, request)
        for event in events:
            if event.event_type == "rejected":
                event.description = event.esp_event.get("reason")
        return events

    def suppression_reason(self, event: Any) -> str:
        if event.event_type == "complained":
            return "complaint"
        if event.event_type == "rejected":
            return _SUPPRESSING_REASONS.get(str(event.description).lower(), "")
        # The other types of bounce, blocked and expired, are soft.
        hard = event.event_type == "bounced" and event.esp_event.get("type", "bounce") == "bounce"
        return "hard_bounce" if hard else ""
