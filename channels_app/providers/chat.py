"""What the chat services share: a URL that is the credential, and a limit on length."""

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

MAX_SUBJECT = 250
CUT = "…"


class ChatSettings(Strict):
    url = UrlField(write_only=True)


def web_link(url: str) -> str:
    """An http or https URL in a spelling that cannot end a link's markup; else empty."""
    is_web = url.lower().startswith(("https://", "http://"))
    return quote(url, safe="%/:?#@!$&'+,;=") if is_web else ""


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


class ChatProvider(HttpProvider):
    """A service writes `payload`, in which all text must stay text, and says how it is measured."""

    channel = Channel.CHAT
    settings_schema = ChatSettings
    limit: ClassVar[int]
    query: ClassVar[dict[str, str]] = {}

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        url = URL(settings["url"])
        self._url = str(url.update_query(self.query))
        # An error page may repeat the token without the rest of the URL.
        self._tokens = tuple(part for part in (*url.parts, *url.query.values()) if len(part) >= 20)

    def payload(self, subject: str, text: str, url: str) -> dict[str, Any]:
        raise NotImplementedError

    def size(self, payload: dict[str, Any]) -> int:
        raise NotImplementedError

    async def request(self, message: Message, exchange: Exchange) -> Request:
        exchange.secrets = self._tokens
        return Request(self._url, json=self._fitted(message), hide_url=True)

    def _fitted(self, message: Message) -> dict[str, Any]:
        """Too long a text is cut before it is escaped, so that no escape is cut in half."""
        subject = " ".join(message.subject.split())
        if len(subject) > MAX_SUBJECT:
            subject = subject[: MAX_SUBJECT - 1] + CUT
        text = message.text[: self.limit]
        if text == message.text:
            whole = self.payload(subject, text, message.url)
            if self.size(whole) <= self.limit:
                return whole

        def cut(length: int) -> dict[str, Any]:
            return self.payload(subject, text[:length] + CUT, message.url)

        too_long = bisect_left(range(len(text)), True, key=lambda n: self.size(cut(n)) > self.limit)
        if not too_long:
            raise BadContent(f"The link is too long for {self.name}'s limit of {self.limit}.")
        return cut(too_long - 1)
