"""Send a test through one config, at once, and show what the provider answered."""

from typing import Any

from django.conf import settings
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app import views
from channels_app.configs import Config, capturing
from channels_app.messages import DESTINATION_CHANNELS, Channel, Message, SourceEvent
from channels_app.models import ChannelConfig
from channels_app.sender import sender
from notifications.models.fields import new_id
from notifications.recipients.fields import read_address
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

TEXT = "This is a test from Tidings. The channel config works."


class TrialSerializer(Strict):
    to = serializers.CharField(
        max_length=1024,
        default="",
        allow_blank=True,
        help_text="An email address, phone number or device token. A webhook or chat needs none.",
    )


class TrialResultSerializer(serializers.Serializer[Any]):
    ok = serializers.BooleanField()
    outcome = serializers.CharField()
    detail = serializers.CharField()
    request = serializers.CharField()
    reply = serializers.CharField()
    seconds = serializers.FloatField()


def send_test(row: ChannelConfig, to: str) -> dict[str, Any]:
    """A tenant's test mode does not hold back a test that is asked for; the install's does."""
    config, now = Config.of(row), timezone.now()
    account = capturing(row.channel) if settings.TIDINGS_TEST_MODE else config.account
    message = Message(
        id=str(new_id()),
        channel=Channel(row.channel),
        address=config.destination if row.channel in DESTINATION_CHANNELS else _address(row, to),
        event=SourceEvent(str(new_id()), "tidings.test", "tidings", now, "{}"),
        subject="A test from Tidings",
        text=TEXT,
    )
    outcome = sender().send(account, message)
    error, exchange = outcome.error, outcome.exchange
    return {
        "ok": error is None,
        "outcome": error.code if error else "sent",
        "detail": str(error or ""),
        "request": exchange.request_text(),
        "reply": exchange.reply_text(),
        "seconds": outcome.seconds,
    }


def _address(row: ChannelConfig, typed: str) -> str:
    try:
        return read_address(row.channel, typed, row.tenant.phone_region if row.tenant else "")
    except serializers.ValidationError as error:
        raise serializers.ValidationError({"to": error.detail}) from None


class Testable(TenantView):
    @extend_schema(request=TrialSerializer, responses=TrialResultSerializer)
    @action(["POST"], detail=True)
    def test(self, request: Request, **_: Any) -> Response:
        """Send a test message through this config, and show the provider's answer."""
        config = self.get_object()
        return Response(send_test(config, self.read(TrialSerializer)["to"]))


class ChannelConfigsView(Testable, views.ChannelConfigsView):
    pass


class SharedChannelConfigsView(Testable, views.SharedChannelConfigsView):
    pass
