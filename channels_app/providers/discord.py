"""Posts to a Discord webhook."""

import re
from typing import Any

from channels_app.errors import BadRecipient, SendError, Throttled
from channels_app.http import Reply, parse_retry_after, status_error
from channels_app.messages import Receipt
from channels_app.providers.chat import ChatProvider, encode_link, utf16_length

SUPPRESS_EMBEDS = 1 << 2
_MARKUP = re.compile(
    # A backslash would become part of a URL, so angle brackets mark where one ends.
    r"(?P<url>https?://[\w%/:?#@!$&+,;=.~-]*[\w/=~-])"
    r"|(?P<lead>^ *\d*)(?P<bullet>(?<=\d)\.(?= )|(?<!\d)[#-])"
    r"|[\\*_~`|<>\[\]@]",
    re.MULTILINE,
)


def _escape_match(match: re.Match[str]) -> str:
    if match["url"]:
        return f"<{match[0]}>"
    return f"{match['lead']}\\{match['bullet']}" if match["bullet"] else f"\\{match[0]}"


def escape(text: str) -> str:
    return _MARKUP.sub(_escape_match, text)


class Discord(ChatProvider):
    name = "discord"
    max_size = 2000
    # Without `wait`, Discord replies before it has saved the message.
    extra_query = {"wait": "true"}
    # Discord blocks an IP address that gets too many 429s, which would affect every tenant.
    max_in_flight = 5

    def build_payload(self, subject: str, text: str, url: str) -> dict[str, Any]:
        link = encode_link(url)
        heading = subject and f"**{escape(subject)}**"
        lines = [heading, escape(text), f"<{link}>" if link else escape(url)]
        return {
            "content": "\n".join(filter(None, lines)),
            "allowed_mentions": {"parse": []},
            "flags": SUPPRESS_EMBEDS,
        }

    def payload_size(self, payload: dict[str, Any]) -> int:
        return utf16_length(payload["content"])

    def receipt(self, reply: Reply) -> Receipt:
        return Receipt(provider_id=reply.json().get("id", ""))

    def explain(self, reply: Reply) -> SendError:
        body = reply.json()
        if reply.status == 404:
            return BadRecipient("This Discord webhook no longer exists.", suppress="gone")
        if reply.status == 429:
            wait = parse_retry_after(str(body.get("retry_after"))) or reply.retry_after
            return Throttled("Discord's rate limit was reached.", retry_after=wait)
        return status_error(reply, body.get("message", ""))
