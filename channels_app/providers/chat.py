"""The base class for chat services, whose URL is the credential and whose messages are short."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import quote

from yarl import URL

from channels_app.errors import BadContent
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Request
from channels_app.messages import Channel, Exchange, Message
from tenants.api.serializers import Strict

MAX_SUBJECT_LENGTH = 250
ELLIPSIS = "…"


class ChatSettings(Strict):
    url = UrlField(write_only=True)


def encode_link(url: str) -> str:
    """Percent-encode a URL so that it cannot end a link's markup. Empty unless http or https."""
    is_web = url.lower().startswith(("https://", "http://"))
    return quote(url, safe="%/:?#@!$&'+,;=") if is_web else ""


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class ChatProvider(HttpProvider):
    """A subclass builds the payload, with all markup escaped, and measures it for `max_size`."""

    channel = Channel.CHAT
    settings_schema = ChatSettings
    max_size: ClassVar[int]
    extra_query: ClassVar[dict[str, str]] = {}

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        url = URL(settings["url"])
        self._url = str(url.update_query(self.extra_query))
        # An error page may repeat the token without the rest of the URL.
        self._tokens = tuple(part for part in (*url.parts, *url.query.values()) if len(part) >= 20)

    def build_payload(self, subject: str, text: str, url: str) -> dict[str, Any]:
        raise NotImplementedError

    def payload_size(self, payload: dict[str, Any]) -> int:
        raise NotImplementedError

    async def request(self, message: Message, exchange: Exchange) -> Request:
        exchange.secrets = self._tokens
        return Request(self._url, json=self._payload_within_limit(message), redact_url=True)

    def _payload_within_limit(self, message: Message) -> dict[str, Any]:
        """Build the payload. Long text is truncated before escaping, so no escape is split."""
        subject = " ".join(message.subject.split())
        if len(subject) > MAX_SUBJECT_LENGTH:
            subject = subject[: MAX_SUBJECT_LENGTH - 1] + ELLIPSIS
        text = message.text[: self.max_size]
        if text == message.text:
            payload = self.build_payload(subject, text, message.url)
            if self.payload_size(payload) <= self.max_size:
                return payload

        def truncated_payload(length: int) -> dict[str, Any]:
            return self.build_payload(subject, text[:length] + ELLIPSIS, message.url)

        def is_too_long(length: int) -> bool:
            return self.payload_size(truncated_payload(length)) > self.max_size

        first_too_long = bisect_left(range(len(text)), True, key=is_too_long)
        if not first_too_long:
            raise BadContent(f"The link is too long for {self.name}'s limit of {self.max_size}.")
        return truncated_payload(first_too_long - 1)
