"""Posts to a Discord webhook."""

import re
from typing import Any

from channels_app.errors import BadRecipient, SendError, Throttled
from channels_app.http import Reply, parse_retry_after, status_error
from channels_app.messages import Receipt
from channels_app.providers.chat import ChatProvider, utf16_length, web_link

SUPPRESS_EMBEDS = 1 << 2
_MARKUP = re.compile(
    # A backslash would become part of a URL, so angle brackets mark where one ends.
    r"(?P<url>https?://[\w%/:?#@!$&+,;=.~-]*[\w/=~-])"
    r"|(?P<lead>^ *\d*)(?P<bullet>(?<=\d)\.(?= )|(?<!\d)[#-])"
    r"|[\\*_~`|<>\[\]@]",
    re.MULTILINE,
)


def _literal(found: re.Match[str]) -> str:
    if found["url"]:
        return f"<{found[0]}>"
    return f"{found['lead']}\\{found['bullet']}" if found["bullet"] else f"\\{found[0]}"


def escape(text: str) -> str:
    return _MARKUP.sub(_literal, text)


class Discord(ChatProvider):
    name = "discord"
    limit = 2000
    # Without it Discord answers before it has saved the message.
    query = {"wait": "true"}
    # Discord blocks an IP address, and so every tenant, that draws too many 429s.
    max_in_flight = 5

    def payload(self, subject: str, text: str, url: str) -> dict[str, Any]:
        link = web_link(url)
        lines = [
            subject and f"**{escape(subject)}**",
            escape(text),
            f"<{link}>" if link else escape(url),
        ]
        return {
            "content": "\n".join(filter(None, lines)),
            "allowed_mentions": {"parse": []},
            "flags": SUPPRESS_EMBEDS,
        }

    def size(self, payload: dict[str, Any]) -> int:
        return utf16_length(payload["content"])

    def receipt(self, reply: Reply) -> Receipt:
        return Receipt(provider_id=reply.json().get("id", ""))

    def explain(self, reply: Reply) -> SendError:
        said = reply.json()
        if reply.status == 404:
            return BadRecipient("This Discord webhook no longer exists.", suppress="gone")
        if reply.status == 429:
            wait = parse_retry_after(str(said.get("retry_after"))) or reply.retry_after
            return Throttled("Discord's rate limit was reached.", retry_after=wait)
        return status_error(reply, said.get("message", ""))
