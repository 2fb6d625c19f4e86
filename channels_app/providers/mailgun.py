"""Email through Mailgun."""

from typing import Any

from django.http import HttpRequest
from rest_framework import serializers

from channels_app.errors import BadConfig, SendError
from channels_app.guard import UrlField
from channels_app.http import Reply, status_error
from channels_app.providers.anymail import AnymailSettings, key_field
from channels_app.providers.anymail_http import AnymailHttpProvider

BASE_URL = "https://api.mailgun.net"
# Other "permanent" failures, such as old and espblock, say nothing about the address.
_SUPPRESSING_REASONS = {
    "bounce": "hard_bounce",
    "hardfail": "hard_bounce",
    "suppress-bounce": "hard_bounce",
    "suppress-complaint": "complaint",
}


class MailgunSettings(AnymailSettings):
    api_key = key_field()
    domain = serializers.RegexField(
        r"\A([A-Za-z0-9-]+\.)+[A-Za-z0-9-]+\Z",
        required=False,
        error_messages={"invalid": "Enter a domain, such as mg.example.com."},
    )
    webhook_signing_key = key_field(required=False)
    base_url = UrlField(required=False)


class Mailgun(AnymailHttpProvider):
    name = "mailgun"
    settings_schema = MailgunSettings
    backend_path = "anymail.backends.mailgun.EmailBackend"
    view_path = "anymail.webhooks.mailgun.MailgunTrackingWebhookView"
    max_bytes = 25 * 1024 * 1024

    def backend_options(self) -> dict[str, Any]:
        return {
            "api_key": self.settings["api_key"],
            "sender_domain": self.settings.get("domain") or self.sender.domain,
            "api_url": self.api_url(BASE_URL, "/v3"),
        }

    def explain(self, reply: Reply) -> SendError:
        if reply.ok and "Mailgun Magnificent API" in reply.text:
            return BadConfig("Mailgun has no such endpoint. Check base_url and domain.")
        return status_error(reply, reply.json()["message"])

    def view_options(self) -> dict[str, Any]:
        return {"api_key": "", "webhook_signing_key": self.settings.get("webhook_signing_key", "")}

    def validate(self, view: Any, request: HttpRequest) -> None:
        if self.settings.get("webhook_signing_key"):
            super().validate(view, request)

    def status(self, event: Any) -> str | None:
        # Mailgun did not try: the address is on one of its own lists.
        dropped = str(event.esp_event["event-data"].get("reason")).startswith("suppress-")
        return "failed" if dropped else super().status(event)

    def suppression(self, event: Any) -> str:
        if event.event_type == "complained":
            return "complaint"
        data = event.esp_event["event-data"]
        soft = (data.get("delivery-status") or {}).get("bounce-type") == "soft"
        if soft or event.event_type != "bounced":
            return ""
        return _SUPPRESSING_REASONS.get(data.get("reason"), "")
