"""Sends the request that Anymail writes through our own guarded client, on kept connections."""

import re
from collections.abc import Mapping
from dataclasses import replace
from email.utils import parseaddr
from types import SimpleNamespace
from typing import Any, ClassVar, cast

from django.core.mail import EmailMultiAlternatives

from channels_app import mime
from channels_app.errors import BadContent, BadRecipient, OutcomeUnknown, SendError, Temporary
from channels_app.http import Client, Reply, Request, status_error
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.anymail import DELIVERY_ID, AnymailProvider, recipients, written

_MEDIA_TYPE = re.compile(r"(?!multipart/)[\w.+-]+/[\w.+-]+", re.ASCII)


class AnymailHttpProvider(AnymailProvider):
    accepted_status: ClassVar[int] = 200

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._http = Client()

    def api_url(self, usual: str, version: str = "") -> str:
        """Vendors' docs give their URLs with the version and without, so both are taken."""
        base_url: str = self.settings.get("base_url") or usual
        return f"{base_url.rstrip('/').removesuffix(version)}{version}/"

    def explain(self, reply: Reply) -> SendError:
        """Name the error in a reply that is no success."""
        raise NotImplementedError

    def _email(self, message: Message) -> EmailMultiAlternatives:
        # Only to refuse the addresses and headers that the other email providers refuse.
        mime.build(replace(message, text="", html="", attachments=()), self.sender)
        email: Any = EmailMultiAlternatives(
            subject=mime.flatten(message.subject),
            body=message.text,
            from_email=written(self.sender),
            to=(fields := recipients(message))["to"],
            cc=fields["cc"],
            bcc=fields["bcc"],
            reply_to=[written(mime.mailbox(message.reply_to))] if message.reply_to else [],
            headers={name: mime.flatten(value) for name, value in message.headers.items()},
            alternatives=[(message.html, "text/html")] if message.html else [],
        )
        email.metadata = {DELIVERY_ID: message.id}
        for file in message.attachments:
            kind = _MEDIA_TYPE.match(file.content_type.lower())
            name = mime.flatten(file.filename) or "attachment"
            email.attach(name, file.content, kind[0] if kind else "application/octet-stream")
        return cast(EmailMultiAlternatives, email)

    def _write(self, message: Message) -> tuple[Any, Request]:
        import requests

        payload = self.payload(self._email(message))
        try:
            call = requests.Request(**payload.get_request_params(self.backend.api_url)).prepare()
        except UnicodeEncodeError:
            raise BadContent("The email holds characters that are not valid Unicode.") from None
        body = call.body.encode() if isinstance(call.body, str) else cast(bytes, call.body)
        self.check_size(len(body))
        return payload, Request(str(call.url), headers=cast(Any, call.headers), body=body)

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        payload, request = await self.aside(self._write, message)
        reply = await self._http.send(request, exchange)
        if reply.status == self.accepted_status and (receipt := self._read(reply, payload)):
            return receipt
        try:
            error = self.explain(reply)
        except (AttributeError, LookupError, TypeError):
            error = status_error(reply)
        if reply.ok and isinstance(error, Temporary):
            raise OutcomeUnknown(f"The provider answered HTTP {reply.status} in an unusual form.")
        raise error

    def _read(self, reply: Reply, payload: Any) -> Receipt | None:
        from anymail.exceptions import AnymailError

        response = SimpleNamespace(status_code=reply.status, json=reply.json)
        address = parseaddr(payload.message.to[0])[1]
        try:
            verdict = self.backend.parse_recipient_status(response, payload, payload.message)[
                address
            ]
        except (AnymailError, AttributeError, LookupError, TypeError):
            return None
        if verdict.status == "rejected":
            raise BadRecipient(f"{self.name} has {address} on its list of inactive addresses.")
        return Receipt(provider_id=str(verdict.message_id)) if verdict.message_id else None

    async def close(self) -> None:
        await self._http.close()
