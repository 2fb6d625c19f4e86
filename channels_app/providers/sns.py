"""SMS through Amazon SNS."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app import aws
from channels_app.errors import BadConfig, BadContent
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider

MAX_CHARACTERS = 1600
_ATTRIBUTES = {
    "sms_type": "AWS.SNS.SMS.SMSType",
    "sender_id": "AWS.SNS.SMS.SenderID",
    "from_number": "AWS.MM.SMS.OriginationNumber",
}


class SnsSettings(aws.AwsSettings):
    sms_type = serializers.ChoiceField(["Transactional", "Promotional"], default="Transactional")
    sender_id = serializers.RegexField(
        r"\A(?=.*[A-Za-z])[A-Za-z0-9-]{3,11}\Z",
        required=False,
        error_messages={"invalid": "Enter 3 to 11 letters, digits or hyphens, with a letter."},
    )
    from_number = serializers.RegexField(
        r"\A\+?[0-9]{5,14}\Z",
        required=False,
        error_messages={"invalid": "Enter 5 to 14 digits, with or without a leading +."},
    )
    base_url = aws.endpoint_field("sns")


class Sns(Provider):
    name = "sns"
    channel = Channel.SMS
    settings_schema = SnsSettings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._aws = aws.Aws("sns", settings)
        self._attributes = {
            attribute: {"DataType": "String", "StringValue": settings[name]}
            for name, attribute in _ATTRIBUTES.items()
            if settings.get(name)
        }

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        if len(message.text) > MAX_CHARACTERS:
            raise BadContent(
                f"The text has {len(message.text)} characters; SNS takes {MAX_CHARACTERS}."
            )
        exchange.request_body = message.text
        params = {
            "PhoneNumber": message.address,
            "Message": message.text,
            "MessageAttributes": self._attributes,
        }
        try:
            answer = await self._aws.call("Publish", params, exchange)
        except aws.Refused as refusal:
            if any(attribute in refusal.text for attribute in self._attributes):
                raise BadConfig(str(refusal)) from None
            raise refusal.usual_meaning() from None
        return Receipt(provider_id=aws.message_id(answer))

    async def close(self) -> None:
        await self._aws.close()
