"""SMS through Amazon SNS."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app.errors import BadConfig, BadContent
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider, regex_field
from channels_app.transport import aws

MAX_TEXT_LENGTH = 1600
_ATTRIBUTES = {
    "sms_type": "AWS.SNS.SMS.SMSType",
    "sender_id": "AWS.SNS.SMS.SenderID",
    "from_number": "AWS.MM.SMS.OriginationNumber",
}


class SnsSettings(aws.AwsSettings):
    sms_type = serializers.ChoiceField(["Transactional", "Promotional"], default="Transactional")
    sender_id = regex_field(
        r"\A(?=.*[A-Za-z])[A-Za-z0-9-]{3,11}\Z",
        "Enter 3 to 11 letters, digits or hyphens, with a letter.",
        required=False,
    )
    from_number = regex_field(
        r"\A\+?[0-9]{5,14}\Z", "Enter 5 to 14 digits, with or without a leading +.", required=False
    )
    base_url = aws.endpoint_field("sns")


class Sns(Provider):
    name = "sns"
    channel = Channel.SMS
    settings_schema = SnsSettings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._aws = aws.AwsClient("sns", settings)
        self._attributes = {
            attribute: {"DataType": "String", "StringValue": settings[name]}
            for name, attribute in _ATTRIBUTES.items()
            if settings.get(name)
        }

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        if (length := len(message.text)) > MAX_TEXT_LENGTH:
            raise BadContent(f"The text has {length} characters; SNS takes {MAX_TEXT_LENGTH}.")
        exchange.request_body = message.text
        params = {
            "PhoneNumber": message.address,
            "Message": message.text,
            "MessageAttributes": self._attributes,
        }
        try:
            response = await self._aws.call("Publish", params, exchange)
        except aws.AwsError as error:
            if any(attribute in error.text for attribute in self._attributes):
                raise BadConfig(str(error)) from None
            raise error.as_send_error() from None
        return Receipt(provider_id=aws.message_id(response))

    async def close(self) -> None:
        await self._aws.close()
