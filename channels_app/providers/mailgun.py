"""Email through Mailgun."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest

from channels_app.email import mime
from channels_app.email.mailboxes import Mailbox
from channels_app.errors import BadConfig, SendError
from channels_app.guard import UrlField
from channels_app.http import Reply, status_error
from channels_app.messages import Message
from channels_app.providers.anymail import (
    DELIVERY_ID,
    SECRET_STEP,
    AnymailHttpProvider,
    AnymailSettings,
    api_key_field,
)
from channels_app.providers.base import regex_field

DEFAULT_BASE_URL = "https://api.mailgun.net"
# Other "permanent" failures, such as old and espblock, do not show that the address is bad.
_SUPPRESSING_REASONS = {
    "bounce": "hard_bounce",
    "hardfail": "hard_bounce",
    "suppress-bounce": "hard_bounce",
    "suppress-complaint": "complaint",
}


class MailgunSettings(AnymailSettings):
    api_key = api_key_field()
    domain = regex_field(
        r"\A([A-Za-z0-9-]+\.)+[A-Za-z0-9-]+\Z",
        "Enter a domain, such as mg.example.com.",
        required=False,
    )
    webhook_signing_key = api_key_field(required=False)
    base_url = UrlField(required=False)


class Mailgun(AnymailHttpProvider):
    name = "mailgun"
    settings_schema = MailgunSettings
    backend_path = "anymail.backends.mailgun.EmailBackend"
    view_path = "anymail.webhooks.mailgun.MailgunTrackingWebhookView"
    max_email_bytes = 25 * 1024 * 1024
    has_envelope = True
    setup_steps = (
        SECRET_STEP,
        "In Mailgun, open Webhooks and choose the sending domain.",
        "Add the URL for delivered messages, temporary failures, permanent failures and spam"
        " complaints.",
        "Send an email. Its receipt is the first call.",
    )

    def backend_options(self) -> dict[str, Any]:
        return {
            "api_key": self.settings["api_key"],
            "sender_domain": self.settings.get("domain") or self.sender.domain,
            "api_url": self.api_url(DEFAULT_BASE_URL, "/v3"),
        }

    def cannot_carry(self, message: Message) -> str:
        return ""

    def request_params(self, message: Message, sender: Mailbox) -> tuple[Any, dict[str, Any]]:
        """Use the MIME endpoint for what the fields would change, such as an inline file's name."""
        has_special_files = any(
            file.content_id or "method" in mime.content_type_of(file)[1]
            for file in message.attachments
        )
        if not (message.raw or has_special_files):
            return super().request_params(message, sender)
        email = mime.build(message, sender)
        payload, params = super().request_params(replace(message, raw=None, attachments=()), sender)
        return payload, params | {
            "url": f"{params['url']}.mime",
            "data": {"to": email.recipients, f"v:{DELIVERY_ID}": message.id},
            "files": {"message": ("message.eml", email.content)},
        }

    def explain(self, reply: Reply) -> SendError:
        if reply.ok and "Mailgun Magnificent API" in reply.text:
            return BadConfig("Mailgun has no such endpoint. Check base_url and domain.")
        return status_error(reply, reply.json()["message"])

    def view_options(self) -> dict[str, Any]:
        return {"api_key": "", "webhook_signing_key": self.settings.get("webhook_signing_key", "")}

    def verify_signature(self, view: Any, request: HttpRequest) -> None:
        if self.settings.get("webhook_signing_key"):
            super().verify_signature(view, request)

    def receipt_status(self, event: Any) -> str | None:
        # Mailgun made no attempt, because the address is on one of its own suppression lists.
        dropped = str(event.esp_event["event-data"].get("reason")).startswith("suppress-")
        return "failed" if dropped else super().receipt_status(event)

    def suppression_reason(self, event: Any) -> str:
        if event.event_type == "complained":
            return "complaint"
        data = event.esp_event["event-data"]
        soft = (data.get("delivery-status") or {}).get("bounce-type") == "soft"
        if soft or event.event_type != "bounced":
            return ""
        return _SUPPRESSING_REASONS.get(data.get("reason"), "")
