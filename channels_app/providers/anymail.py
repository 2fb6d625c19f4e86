"""The base classes for email vendors that django-anymail supports.

Anymail builds each vendor's request, and parses its responses and events. Anymail does not send
the request, because its own HTTP sessions would bypass the outbound guard.
"""

import asyncio
import secrets
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import replace
from email.mime.base import MIMEBase
from email.utils import parseaddr
from functools import cached_property
from types import SimpleNamespace
from typing import Any, ClassVar

from django.core.mail import EmailMultiAlternatives
from django.core.validators import RegexValidator
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.module_loading import import_string

from channels_app.callbacks import MalformedCallback, ParsedCallback, UnverifiedCallback
from channels_app.email import mime, raw
from channels_app.email.headers import flatten
from channels_app.email.mailboxes import Mailbox, parse_mailbox
from channels_app.errors import BadContent, BadRecipient, OutcomeUnknown, Temporary
from channels_app.http import HttpProvider, Reply, Request, status_error
from channels_app.messages import Attachment, Exchange, Message, Receipt
from channels_app.providers.base import check_email_size
from channels_app.providers.email import EmailProvider, EmailSettings
from tenants.api.serializers import SecretField

CALLBACK_USER = "tidings"
# Our key in the metadata that vendors return with each event.
DELIVERY_ID = "delivery_id"

SECRET_STEP = (
    "In the URL below, replace CALLBACK_SECRET with this config's callback secret. If you no longer"
    " have it, tick Remove it under Callback secret and save, to get a new one."
)

# By Anymail's event type. Opens, clicks and the like are not receipts.
_RECEIPT_STATUSES: dict[str, Any] = {
    **{status: status for status in ("delivered", "deferred", "bounced", "complained", "failed")},
    "rejected": "failed",
}
# What Anymail's parsers raise, besides its own errors, for a body of the wrong shape.
_BODY_ERRORS = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
_validate_callback_secret = RegexValidator(
    r"\A[A-Za-z0-9_-]{16,128}\Z", "Enter 16 to 128 letters, digits, - or _."
)


def api_key_field(**options: Any) -> SecretField:
    ascii_only = RegexValidator(r"\A[!-~]+\Z", "Enter the key alone: ASCII, without spaces.")
    return SecretField(trim_whitespace=True, validators=[ascii_only], **options)


class AnymailSettings(EmailSettings):
    callback_secret = SecretField(required=False, validators=[_validate_callback_secret])


def to_cc_bcc(message: Message) -> dict[str, list[str]]:
    """To, cc and bcc with each address once, because SendGrid rejects duplicates."""
    seen = set()
    fields: dict[str, list[str]] = {"to": [], "cc": [], "bcc": []}
    copies = (map(parse_mailbox, texts) for texts in (message.cc, message.bcc))
    for field, mailboxes in zip(fields, ([mime.recipient_of(message)], *copies), strict=True):
        for mailbox in mailboxes:
            if mailbox.address.lower() not in seen:
                seen.add(mailbox.address.lower())
                fields[field].append(mailbox.readable)
    return fields


def _survives_decoding(content: bytes, charset: str) -> bool:
    try:
        return content.decode(charset).encode(charset) == content
    except (LookupError, ValueError):
        return False


def _as_mime_part(file: Attachment) -> MIMEBase:
    """Anymail reads an inline image's id, and a type's parameters, only from a MIME part."""
    media_type, parameters = mime.content_type_of(file)
    if media_type.startswith("text/"):
        # Anymail decodes text, and drops the other parameters unless it finds the charset.
        parameters["charset"] = parameters.get("charset", "utf-8").lower()
        if not _survives_decoding(file.content, parameters["charset"]):
            media_type, parameters = "application/octet-stream", {}
    part = MIMEBase("application", "octet-stream")
    part.replace_header("Content-Type", mime.format_content_type(media_type, parameters))
    part.set_payload(file.content)
    disposition = "inline" if file.content_id else "attachment"
    part.add_header("Content-Disposition", disposition, filename=mime.filename_of(file))
    if file.content_id:
        part["Content-ID"] = f"<{file.content_id}>"
    return part


class AnymailProvider(EmailProvider):
    """A subclass names its Anymail classes, their options, and the events that suppress."""

    backend_path: ClassVar[str]
    view_path: ClassVar[str]
    max_email_bytes: ClassVar[int]

    @classmethod
    def new_secrets(cls) -> dict[str, str]:
        return {"callback_secret": secrets.token_urlsafe(32)}

    @classmethod
    def url_for_vendor(cls, callback_url: str, secrets: Mapping[str, str]) -> str:
        secret = secrets.get("callback_secret", "CALLBACK_SECRET")
        return callback_url.replace("://", f"://{CALLBACK_USER}:{secret}@", 1)

    def backend_options(self) -> dict[str, Any]:
        """Options for the backend. Anymail looks in Django's settings for a missing credential."""
        raise NotImplementedError

    def view_options(self) -> dict[str, Any]:
        return {}

    def suppression_reason(self, event: Any) -> str:
        """Why the event's address must be suppressed, or an empty string if it must not be."""
        raise NotImplementedError

    def receipt_status(self, event: Any) -> str | None:
        return _RECEIPT_STATUSES.get(event.event_type)

    def verify_signature(self, view: Any, request: HttpRequest) -> None:
        """Run the vendor's own checks on a callback, in addition to the callback secret."""
        view.run_validators(request)

    @cached_property
    def backend(self) -> Any:
        return import_string(self.backend_path)(**self.backend_options())

    def build_payload(self, email: EmailMultiAlternatives) -> Any:
        from anymail.exceptions import AnymailError

        try:
            return self.backend.build_message_payload(email, {})
        except AnymailError as error:
            raise BadContent(str(error)) from None

    async def run_encoder(self, encode: Callable[..., Any], message: Message, *args: Any) -> Any:
        """Call `encode`, in a thread if it is slow: with attachments, or to import Anymail."""
        if message.has_files or "backend" not in vars(self):
            return await asyncio.to_thread(encode, message, *args)
        return encode(message, *args)

    def hear(self, request: HttpRequest, url: str) -> ParsedCallback:
        from anymail import exceptions

        credentials = self._authenticate(request)
        view = import_string(self.view_path)(webhook_secret=credentials, **self.view_options())
        try:
            self.verify_signature(view, request)
            receipts = map(self._build_receipt, self.parse_events(view, request))
            return ParsedCallback([receipt for receipt in receipts if receipt])
        except exceptions.AnymailWebhookValidationFailure:
            raise UnverifiedCallback("The call's signature or headers are wrong.") from None
        except (exceptions.AnymailError, exceptions.AnymailConfigurationError, *_BODY_ERRORS):
            raise MalformedCallback(f"The body is not a {self.name} delivery event.") from None

    def parse_events(self, view: Any, request: HttpRequest) -> list[Any]:
        return list(view.parse_events(request))

    def _authenticate(self, request: HttpRequest) -> str:
        if not (secret := self.settings.get("callback_secret")):
            raise UnverifiedCallback("This config has no callback_secret.")
        credentials = f"{CALLBACK_USER}:{secret}"
        expected = f"Basic {b64encode(credentials.encode()).decode()}"
        if not constant_time_compare(request.headers.get("Authorization", ""), expected):
            challenge = 'Basic realm="Tidings"'
            raise UnverifiedCallback("The callback secret is wrong.", challenge=challenge)
        return credentials

    def _build_receipt(self, event: Any) -> Receipt | None:
        status: Any = self.receipt_status(event)
        if not status:
            return None
        suppress: Any = self.suppression_reason(event)
        details = [event.description, event.mta_response]
        return Receipt(
            status,
            provider_id=str(event.message_id or ""),
            delivery_id=str((event.metadata or {}).get(DELIVERY_ID, "")),
            address=parseaddr(str(event.recipient or ""))[1],
            detail=" ".join([str(text) for text in details if text]),
            suppress=suppress,
        )


class AnymailHttpProvider(AnymailProvider, HttpProvider):
    """A vendor with a plain HTTP API, which is every one except SES."""

    accepted_status: ClassVar[int] = 200
    has_envelope = False

    def api_url(self, default: str, version: str = "") -> str:
        """The API's URL. `base_url` may end in the version or not: vendors' docs show both."""
        base_url: str = self.settings.get("base_url") or default
        return f"{base_url.rstrip('/').removesuffix(version)}{version}/"

    def cannot_carry(self, message: Message) -> str:
        special_type = message.raw.special_type if message.raw else ""
        return special_type and f"a part of type {special_type}"

    def build_email(self, message: Message, sender: Mailbox) -> EmailMultiAlternatives:
        reply_to = [parse_mailbox(message.reply_to)] if message.reply_to else []
        headers = {}
        if message.raw:
            message, reply_to, message_id = raw.to_parts(message)
            headers = {"Message-ID": message_id} if message_id else {}
        # Only validates: it rejects the same addresses and headers as the other email providers.
        mime.build(replace(message, text="", html="", attachments=()), sender)
        fields: dict[str, Any] = to_cc_bcc(message)
        email: Any = EmailMultiAlternatives(
            subject=flatten(message.subject),
            # These vendors refuse an email that has only attachments.
            body=message.text or ("" if message.html else " "),
            from_email=sender.readable,
            reply_to=[mailbox.readable for mailbox in reply_to],
            headers=headers | {name: flatten(value) for name, value in message.headers.items()},
            alternatives=[(message.html, "text/html")] if message.html else [],
            attachments=[_as_mime_part(file) for file in message.attachments],
            **fields,
        )
        email.metadata = {DELIVERY_ID: message.id}
        return email

    def request_params(self, message: Message, sender: Mailbox) -> tuple[Any, dict[str, Any]]:
        """Anymail's payload, and the arguments of a `requests.Request` that sends it."""
        payload = self.build_payload(self.build_email(message, sender))
        return payload, payload.get_request_params(self.backend.api_url)

    def _encode(self, message: Message, sender: Mailbox) -> tuple[Any, Request]:
        import requests

        try:
            payload, params = self.request_params(message, sender)
            request: Any = requests.Request(**params).prepare()
        except UnicodeEncodeError:
            raise BadContent("The email holds characters that are not valid Unicode.") from None
        body = request.body.encode() if isinstance(request.body, str) else request.body
        check_email_size(len(body), self.max_email_bytes, self.name)
        return payload, Request(str(request.url), headers=request.headers, body=body)

    async def send_as(self, sender: Mailbox, message: Message, exchange: Exchange) -> Receipt:
        payload, request = await self.run_encoder(self._encode, message, sender)
        reply = await self.http.send(request, exchange)
        is_accepted = reply.status == self.accepted_status
        if is_accepted and (receipt := self._parse_receipt(reply, payload)):
            return receipt
        try:
            error = self.explain(reply)
        except (AttributeError, LookupError, TypeError):
            error = status_error(reply)
        if reply.ok and isinstance(error, Temporary):
            raise OutcomeUnknown(f"The provider returned HTTP {reply.status} in an unknown format.")
        raise error

    def _parse_receipt(self, reply: Reply, payload: Any) -> Receipt | None:
        from anymail.exceptions import AnymailError

        response = SimpleNamespace(status_code=reply.status, json=reply.json)
        address = parseaddr(payload.message.to[0])[1]
        try:
            statuses = self.backend.parse_recipient_status(response, payload, payload.message)
            result = statuses[address]
        except (AnymailError, AttributeError, LookupError, TypeError):
            return None
        if result.status == "rejected":
            # The list does not say why, and holds for this account or stream alone.
            text = f"{self.name} has {address} on its list of inactive addresses."
            raise BadRecipient(text, suppress="")
        return Receipt(provider_id=str(result.message_id)) if result.message_id else None
