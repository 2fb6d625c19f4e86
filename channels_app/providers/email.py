"""The base class of the email providers, and the settings that they share."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from rest_framework import serializers

from channels_app.email import raw
from channels_app.email.mailboxes import Mailbox, domain_of, parse_mailbox
from channels_app.errors import BadConfig, BadContent, Scope
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider
from tenants.api.fields import reject_liquid
from tenants.api.serializers import Strict

READDRESSED_NOTE = (
    "This provider cannot show other people in To or Cc without sending to them, so this copy names"
    " only its own recipient."
)


def validate_mailbox(text: str) -> None:
    reject_liquid(text)
    try:
        parse_mailbox(text)
    except BadContent as error:
        raise serializers.ValidationError(str(error)) from None


class DomainField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        typed = super().to_internal_value(data).removeprefix("@")
        try:
            return parse_mailbox(f"a@{typed}").domain.lower()
        except BadContent:
            raise serializers.ValidationError("Enter one domain, such as example.com.") from None


class EmailSettings(Strict):
    from_email = serializers.CharField(
        validators=[validate_mailbox], help_text="Such as Acme <hello@example.com>."
    )
    from_domains = serializers.ListField(
        child=DomainField(),
        max_length=1000,
        required=False,
        help_text="The domains that a message's own From may have. By default that of the From"
        " email, or none if the config is shared.",
    )


class EmailProvider(Provider):
    """A subclass implements `send_as`."""

    channel = Channel.EMAIL
    # Whether the vendor takes the recipients apart from the To and Cc headers.
    has_envelope: ClassVar[bool] = True

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self.sender = parse_mailbox(settings["from_email"])

    @classmethod
    def from_domains(cls, settings: Mapping[str, Any], shared: bool) -> Container[str]:
        if shared or settings.get("from_domains") or "from_email" not in settings:
            return frozenset(settings.get("from_domains", ()))
        return {domain_of(settings["from_email"])}

    def cannot_carry(self, message: Message) -> str:
        return ""

    async def send_as(self, sender: Mailbox, message: Message, exchange: Exchange) -> Receipt:
        raise NotImplementedError

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        sender = parse_mailbox(message.sender) if message.sender else self.sender
        try:
            receipt = await self.send_as(sender, message, exchange)
        except BadConfig as error:
            # The config may still work for its own address, and for other messages' senders.
            if error.is_about_sender and sender.address != self.sender.address:
                error.scope = Scope.MESSAGE
            raise
        if self.has_envelope or not message.raw:
            return receipt
        own_address = parse_mailbox(message.address).address.lower()
        others = raw.addressees(message.raw).keys() - {own_address}
        return replace(receipt, detail=READDRESSED_NOTE) if others else receipt
