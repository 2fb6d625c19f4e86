"""The adapter for email vendors that django-anymail knows.

Anymail writes each vendor's request and reads its answers and events. It does not dial: its
own sessions know nothing of the outbound guard.
"""

import asyncio
import secrets
from base64 import b64encode
from collections.abc import Callable, Mapping
from email.utils import parseaddr, quote
from functools import cached_property
from typing import Any, ClassVar

from django.core.mail import EmailMultiAlternatives
from django.core.validators import RegexValidator
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.module_loading import import_string
from rest_framework import serializers

from channels_app import mime
from channels_app.callbacks import Heard, Unreadable, Unverified
from channels_app.errors import BadContent
from channels_app.messages import Channel, Message, Receipt
from channels_app.providers.base import Provider
from channels_app.providers.smtp import validate_mailbox
from tenants.api.serializers import SecretField, Strict

CALLBACK_USER = "tidings"
# Our key in the metadata that vendors hand back with each event.
DELIVERY_ID = "delivery_id"

# By Anymail's event type. Opens, clicks and the like are no receipts.
_STATUSES: dict[str, Any] = {
    "delivered": "delivered",
    "deferred": "deferred",
    "bounced": "bounced",
    "complained": "complained",
    "rejected": "failed",
    "failed": "failed",
}


def key_field(**options: Any) -> SecretField:
    ascii_only = RegexValidator(r"\A[!-~]+\Z", "Enter the key alone: ASCII, without spaces.")
    return SecretField(trim_whitespace=True, validators=[ascii_only], **options)


class AnymailSettings(Strict):
    from_email = serializers.CharField(validators=[validate_mailbox])
    callback_secret = SecretField(
        required=False,
        validators=[
            RegexValidator(r"\A[A-Za-z0-9_-]{16,128}\Z", "Enter 16 to 128 letters, digits, - or _.")
        ],
    )


def written(box: mime.Mailbox) -> str:
    return f'"{quote(box.name)}" <{box.address}>' if box.name else box.address


def recipients(message: Message) -> dict[str, list[str]]:
    """To, cc and bcc with each address once, since SendGrid refuses a repeat."""
    seen = set()
    fields: dict[str, list[str]] = {"to": [], "cc": [], "bcc": []}
    for field, texts in zip(fields, ([message.address], message.cc, message.bcc), strict=True):
        for box in map(mime.mailbox, texts):
            if box.address.lower() not in seen:
                seen.add(box.address.lower())
                fields[field].append(written(box))
    return fields


class AnymailProvider(Provider):
    """A vendor names its Anymail classes and their options, and says which events suppress."""

    channel = Channel.EMAIL
    backend_path: ClassVar[str]
    view_path: ClassVar[str]
    max_bytes: ClassVar[int]

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self.sender = mime.mailbox(settings["from_email"])

    @classmethod
    def made_secrets(cls) -> dict[str, str]:
        return {"callback_secret": secrets.token_urlsafe(32)}

    def backend_options(self) -> dict[str, Any]:
        """Every credential must be here, or Anymail looks for it in Django's settings."""
        raise NotImplementedError

    def view_options(self) -> dict[str, Any]:
        return {}

    def suppression(self, event: Any) -> str:
        """Why this event's address must not be used again, if it must not."""
        raise NotImplementedError

    def status(self, event: Any) -> str | None:
        return _STATUSES.get(event.event_type)

    def validate(self, view: Any, request: HttpRequest) -> None:
        """The vendor's own checks, which come on top of the callback secret."""
        view.run_validators(request)

    @cached_property
    def backend(self) -> Any:
        return import_string(self.backend_path)(**self.backend_options())

    def payload(self, email: EmailMultiAlternatives) -> Any:
        from anymail.exceptions import AnymailError

        try:
            return self.backend.build_message_payload(email, {})
        except AnymailError as error:
            raise BadContent(str(error)) from None

    async def aside(self, write: Callable[..., Any], message: Message, *more: Any) -> Any:
        """The first message imports Anymail, which would hold up the loop as a large one does."""
        if message.attachments or "backend" not in vars(self):
            return await asyncio.to_thread(write, message, *more)
        return write(message, *more)

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise BadContent(
                f"The email is {size:,} bytes once encoded; {self.name} takes {self.max_bytes:,}."
            )

    def hear(self, request: HttpRequest, url: str) -> Heard:
        from anymail.exceptions import (
            AnymailConfigurationError,
            AnymailError,
            AnymailWebhookValidationFailure,
        )

        login = self._authenticate(request)
        view = import_string(self.view_path)(webhook_secret=login, **self.view_options())
        try:
            self.validate(view, request)
            return Heard([r for event in self.events(view, request) if (r := self._receipt(event))])
        except AnymailWebhookValidationFailure:
            raise Unverified("The call's signature or headers are wrong.") from None
        except (
            AnymailError,
            AnymailConfigurationError,
            ArithmeticError,
            AttributeError,
            LookupError,
            RecursionError,
            TypeError,
            ValueError,
        ):
            raise Unreadable(f"The body is not a {self.name} delivery event.") from None

    def events(self, view: Any, request: HttpRequest) -> list[Any]:
        return list(view.parse_events(request))

    def _authenticate(self, request: HttpRequest) -> str:
        if not (secret := self.settings.get("callback_secret")):
            raise Unverified("This config has no callback_secret.")
        login = f"{CALLBACK_USER}:{secret}"
        expected = f"Basic {b64encode(login.encode()).decode()}"
        if not constant_time_compare(request.headers.get("Authorization", ""), expected):
            raise Unverified("The callback secret is wrong.", challenge='Basic realm="Tidings"')
        return login

    def _receipt(self, event: Any) -> Receipt | None:
        status: Any = self.status(event)
        if not status:
            return None
        suppress: Any = self.suppression(event)
        said = [event.description, event.mta_response]
        return Receipt(
            status,
            provider_id=str(event.message_id or ""),
            delivery_id=str((event.metadata or {}).get(DELIVERY_ID, "")),
            address=parseaddr(str(event.recipient or ""))[1],
            detail=" ".join([str(text) for text in said if text]),
            suppress=suppress,
        )
