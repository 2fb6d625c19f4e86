"""A provider that sends nothing. The message stays on its delivery, for the admin and the API."""

from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.base import Provider
from tenants.api.serializers import Strict


class Capture(Provider):
    name = "capture"
    settings_schema = Strict

    def cannot_carry(self, message: Message) -> str:
        return ""

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.request = f"Capture {message.channel} to {message.address}"
        exchange.reply = "Kept, not sent"
        return Receipt()
