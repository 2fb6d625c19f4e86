"""Email through Postmark."""

from typing import Any

from rest_framework import serializers

from channels_app.errors import BadConfig, BadContent, BadRecipient, SendError, Temporary
from channels_app.guard import UrlField
from channels_app.http import Reply, status_error
from channels_app.providers.anymail import AnymailSettings, key_field
from channels_app.providers.anymail_http import AnymailHttpProvider

BASE_URL = "https://api.postmarkapp.com"
# Nearly every refusal is HTTP 422, so its ErrorCode decides. 1235 and 1236 are about the stream.
_ERRORS: dict[int, type[SendError]] = {
    100: Temporary,
    406: BadRecipient,
    **dict.fromkeys((300, 411), BadContent),
    **dict.fromkeys((10, 400, 401, 405, 412, 413, 1235, 1236), BadConfig),
}
_SUPPRESSING_TYPES = {
    "HardBounce": "hard_bounce",
    "BadEmailAddress": "hard_bounce",
    "SpamComplaint": "complaint",
}


class PostmarkSettings(AnymailSettings):
    server_token = key_field()
    message_stream = serializers.CharField(required=False)
    base_url = UrlField(required=False)


class Postmark(AnymailHttpProvider):
    name = "postmark"
    settings_schema = PostmarkSettings
    backend_path = "anymail.backends.postmark.EmailBackend"
    view_path = "anymail.webhooks.postmark.PostmarkTrackingWebhookView"
    max_bytes = 10 * 1024 * 1024

    def backend_options(self) -> dict[str, Any]:
        return {
            "server_token": self.settings["server_token"],
            "message_stream": self.settings.get("message_stream"),
            "api_url": self.api_url(BASE_URL),
        }

    def explain(self, reply: Reply) -> SendError:
        said = reply.json()
        error = status_error(reply, f"{said['Message']} (ErrorCode {said['ErrorCode']})")
        kind = _ERRORS.get(said["ErrorCode"])
        return kind(str(error)) if kind and reply.status != 429 else error

    def status(self, event: Any) -> str | None:
        # It repeats a bounce or a complaint that has an event of its own.
        if event.esp_event.get("RecordType") == "SubscriptionChange":
            return None
        return super().status(event)

    def suppression(self, event: Any) -> str:
        return _SUPPRESSING_TYPES.get(event.esp_event.get("Type"), "")
