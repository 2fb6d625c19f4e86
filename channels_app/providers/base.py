"""The base class of every provider, and checks that several providers share."""

from collections.abc import Awaitable, Container, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.http import HttpRequest
from rest_framework.serializers import RegexField, Serializer

from channels_app.callbacks import ParsedCallback, UnverifiedCallback
from channels_app.errors import BadContent
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.scrub import secrets_in
from tenants.webhook_urls import redact_url


class Provider:
    """Sends messages through one vendor or protocol. It touches no model and never retries.

    One instance serves one channel config in one process, for many sends at once. The
    constructor must not block or open a connection.
    """

    name: ClassVar[str]
    channel: ClassVar[Channel]
    # The serializer's write-only fields are the config's secrets.
    settings_schema: ClassVar[type[Serializer[Any]]]
    # Settings whose secrets only sign or verify, and so never leave Tidings.
    signing_secrets: ClassVar[frozenset[str]] = frozenset()
    # Settings that hold a URL whose path or query may have a token. Editors can read them back.
    secret_urls: ClassVar[frozenset[str]] = frozenset()
    max_in_flight: ClassVar[int] = 100
    # For a provider that overrides `hear`: what to do at the vendor. The admin shows these.
    setup_steps: ClassVar[Sequence[str]] = ("Give the vendor the URL below for its callbacks.",)

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings

    @classmethod
    def new_secrets(cls) -> dict[str, str]:
        """Random secrets for a new config that has none. The user sees them only once."""
        return {}

    @classmethod
    def has_callbacks(cls) -> bool:
        return cls.hear is not Provider.hear

    @classmethod
    def url_for_vendor(cls, callback_url: str, secrets: Mapping[str, str]) -> str:
        """The callback URL as the vendor needs it. A missing secret gets a placeholder."""
        return callback_url

    @classmethod
    def secret_values(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        """The values to redact from attempts and errors."""
        return secrets_in(cls.settings_schema(), settings)

    @classmethod
    def reply_secrets(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        """More values to redact, from replies only: in a request they may be ordinary words."""
        return ()

    @classmethod
    def redact_settings(cls, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        """The settings that are not write-only, as someone who may not edit them sees them."""
        return {k: redact_url(v) if k in cls.secret_urls else v for k, v in settings.items()}

    @classmethod
    def from_domains(cls, settings: Mapping[str, Any], shared: bool) -> Container[str]:
        """The domains that a message's own From may have."""
        return ()

    def can_handle(self, message: Message) -> bool:
        """Return False to pass the message to the next-ranked config. With none left, it fails."""
        return True

    def cannot_carry(self, message: Message) -> str:
        """What it would drop from an email, such as "inline images". Empty if nothing."""
        if message.raw:
            return "an email that is given as MIME"
        return "inline images" if any(file.content_id for file in message.attachments) else ""

    def send(self, message: Message, exchange: Exchange) -> Receipt | Awaitable[Receipt]:
        """Make one call to the vendor; return its receipt or raise a SendError.

        An `async def` runs on the process's event loop, a plain `def` in a thread pool.
        """
        raise NotImplementedError

    def hear(self, request: HttpRequest, url: str) -> ParsedCallback:
        """Verify and parse a call to the config's callback URL, or raise UnverifiedCallback.

        `url` is the public address that the vendor called, with its query.
        """
        raise UnverifiedCallback("This provider sends no callbacks.")

    async def close(self) -> None:
        """Release connections. Called when the config has changed or the process stops."""


def regex_field(pattern: str, message: str, **options: Any) -> RegexField:
    return RegexField(pattern, error_messages={"invalid": message}, **options)


def check_text_length(text: str, max_length: int, vendor: str) -> None:
    if len(text) > max_length:
        raise BadContent(f"The text has {len(text):,} characters; {vendor} takes {max_length:,}.")


def check_email_size(size: int, max_bytes: int, vendor: str) -> None:
    if size > max_bytes:
        raise BadContent(f"The email is {size:,} bytes once encoded; {vendor} takes {max_bytes:,}.")
