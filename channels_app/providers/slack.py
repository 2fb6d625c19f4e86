"""Posts to a Slack incoming webhook."""

from html import escape
from typing import Any

from channels_app.errors import BadContent, BadRecipient, SendError
from channels_app.http import Reply, status_error
from channels_app.providers.chat import ChatProvider, encode_link, utf16_length

_GONE_CODES = {
    "no_service",
    "no_active_hooks",
    "invalid_token",
    "channel_not_found",
    "channel_is_archived",
    "team_disabled",
}
_BAD_CONTENT_CODES = {"invalid_payload", "no_text", "action_prohibited"}


class Slack(ChatProvider):
    name = "slack"
    max_size = 40_000

    def build_payload(self, subject: str, text: str, url: str) -> dict[str, Any]:
        lines = "\n".join(filter(None, [subject, text, encode_link(url) or url]))
        return {
            # Escaped, because Slack reads angle brackets as mentions and labelled links.
            "text": escape(lines, quote=False),
            "mrkdwn": False,
            "unfurl_links": False,
            "unfurl_media": False,
        }

    def payload_size(self, payload: dict[str, Any]) -> int:
        return utf16_length(payload["text"])

    def explain(self, reply: Reply) -> SendError:
        code = reply.text.strip()[:200]
        if code in _GONE_CODES:
            return BadRecipient(f"This Slack webhook no longer works: {code}", suppress="gone")
        if code in _BAD_CONTENT_CODES:
            return BadContent(f"Slack refused the message: {code}")
        return status_error(reply, code)
