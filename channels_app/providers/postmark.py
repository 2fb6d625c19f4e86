"""Email through Postmark."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rest_framework import serializers

from channels_app.errors import BadConfig, BadContent, BadRecipient, Scope, SendError, Temporary
from channels_app.guard import UrlField
from channels_app.http import Reply, status_error
from channels_app.providers.anymail import (
    SECRET_STEP,
    AnymailHttpProvider,
    AnymailSettings,
    api_key_field,
)

DEFAULT_BASE_URL = "https://api.postmarkapp.com"
# By ErrorCode, because nearly every error is HTTP 422. 1235 and 1236 are about the message stream.
_ERROR_CODES: dict[int, Callable[[str], SendError]] = {
    100: partial(Temporary, scope=Scope.CONFIG),
    # An address is inactive in one stream only, and also after a complaint or an unsubscribe.
    406: partial(BadRecipient, suppress=""),
    **dict.fromkeys((300, 411), BadContent),
    **dict.fromkeys((400, 401), partial(BadConfig, is_about_sender=True)),
    **dict.fromkeys((10, 405, 412, 413, 1235, 1236), BadConfig),
}
_SUPPRESSING_TYPES = {
    "HardBounce": "hard_bounce",
    "BadEmailAddress": "hard_bounce",
    "SpamComplaint": "complaint",
}


class PostmarkSettings(AnymailSettings):
    server_token = api_key_field()
    message_stream = serializers.CharField(required=False)
    base_url = UrlField(required=False)


class Postmark(AnymailHttpProvider):
    name = "postmark"
    settings_schema = PostmarkSettings
    backend_path = "anymail.backends.postmark.EmailBackend"
    view_path = "anymail.webhooks.postmark.PostmarkTrackingWebhookView"
    max_email_bytes = 10 * 1024 * 1024
    setup_steps = (
        SECRET_STEP,
        "In Postmark, open the server, its message stream, and then Webhooks.",
        "Add a webhook with the URL, for Delivery, Bounce and Spam Complaint.",
        "Send an email. Its receipt is the first call.",
    )

    def backend_options(self) -> dict[str, Any]:
        return {
            "server_token": self.settings["server_token"],
            "message_stream": self.settings.get("message_stream"),
            "api_url": self.api_url(DEFAULT_BASE_URL),
        }

    def explain(self, reply: Reply) -> SendError:
        body = reply.json()
        error = status_error(reply, f"{body['Message']} (ErrorCode {body['ErrorCode']})")
        error_class = _ERROR_CODES.get(body["ErrorCode"])
        return error_class(str(error)) if error_class and reply.status != 429 else error

    def receipt_status(self, event: Any) -> str | None:
        # This event only repeats a bounce or a complaint, which has an event of its own.
        if event.esp_event.get("RecordType") == "SubscriptionChange":
            return None
        return super().receipt_status(event)

    def suppression_reason(self, event: Any) -> str:
        return _SUPPRESSING_TYPES.get(event.esp_event.get("Type"), "")
