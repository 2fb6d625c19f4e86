"""The contract of a provider."""

from collections.abc import Awaitable, Iterable, Mapping
from typing import Any, ClassVar

from django.http import HttpRequest
from rest_framework.serializers import Serializer

from channels_app.callbacks import Heard, Unverified
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.scrub import secrets_in


class Provider:
    """Speaks to one vendor or protocol. It touches no model and never retries.

    One instance serves one channel config in one process, for many sends at once. The
    constructor must not block or dial.
    """

    name: ClassVar[str]
    channel: ClassVar[Channel]
    # Its write-only fields are the config's secrets.
    settings_schema: ClassVar[type[Serializer[Any]]]
    # Secrets that only sign or verify, and so never leave Tidings.
    signing_secrets: ClassVar[frozenset[str]] = frozenset()
    max_in_flight: ClassVar[int] = 100

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings

    @classmethod
    def made_secrets(cls) -> dict[str, str]:
        """Secrets to make for a new config that lacks them. They are shown once."""
        return {}

    @classmethod
    def secrets_of(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        """What is removed from attempts and errors."""
        return secrets_in(cls.settings_schema(), settings)

    def can_handle(self, message: Message) -> bool:
        """False passes the message to the next-ranked config; with none, the delivery fails."""
        return True

    def send(self, message: Message, exchange: Exchange) -> Receipt | Awaitable[Receipt]:
        """Make one call to the vendor; return its receipt or raise a SendError.

        An `async def` runs on the process's event loop, a plain `def` in a thread pool.
        """
        raise NotImplementedError

    def hear(self, request: HttpRequest, url: str) -> Heard:
        """Verify and parse a call to the config's callback URL, or raise Unverified.

        `url` is the public address that the vendor called, with its query.
        """
        raise Unverified("This provider sends no callbacks.")

    async def close(self) -> None:
        """Release connections. Called when the config has changed or the process stops."""
