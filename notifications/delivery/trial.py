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
from notifications.delivery import caps
from notifications.delivery.config_schema import (
    ChannelConfigSerializer,
    SharedChannelConfigSerializer,
)
from notifications.delivery.placement import is_captured
from notifications.models.fields import new_id
from notifications.recipients.fields import read_address
from tenants.api.serializers import Strict
from tenants.profile import profile_of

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
    """Test mode and the daily cap hold for it as for any message."""
    config, now, tenant = Config.of(row), timezone.now(), row.tenant
    message = Message(
        id=str(new_id()),
        channel=Channel(row.channel),
        address=config.destination if row.channel in DESTINATION_CHANNELS else _address(row, to),
        event=SourceEvent(str(new_id()), "tidings.test", "tidings", now, "{}"),
        subject="A test from Tidings",
        text=TEXT,
    )
    captured = settings.TIDINGS_TEST_MODE
    if tenant:
        captured = is_captured(profile_of(tenant.pk, tenant.version), message.address)
    count = caps.take_one(tenant, row.channel) if tenant else None
    outcome = sender().send(capturing(row.channel) if captured else config.account, message)
    error, exchange = outcome.error, outcome.exchange
    if count:
        caps.give_back_one(count, error)
    code, detail = ("test_mode", _why_captured(message.address)) if captured else ("sent", "")
    return {
        "ok": error is None,
        "outcome": error.code if error else code,
        "detail": str(error or detail),
        "request": exchange.request_text(),
        "reply": exchange.reply_text(),
        "seconds": outcome.seconds,
    }


def _why_captured(address: str) -> str:
    if settings.TIDINGS_TEST_MODE:
        return "Nothing was sent: this install is in test mode."
    return f"Nothing was sent: the tenant is in test mode, and test_allow does not list {address}."


def _address(row: ChannelConfig, typed: str) -> str:
    try:
        return read_address(row.channel, typed, row.tenant.phone_region if row.tenant else "")
    except serializers.ValidationError as error:
        raise serializers.ValidationError({"to": error.detail}) from None


class ChannelConfigsView(views.ChannelConfigsView):
    serializer_class = ChannelConfigSerializer

    @extend_schema(request=TrialSerializer, responses=TrialResultSerializer)
    @action(["POST"], detail=True)
    def test(self, request: Request, **_: Any) -> Response:
        """Send a test message through this config, and show the provider's answer."""
        config = self.get_object()
        return Response(send_test(config, self.read(TrialSerializer)["to"]))


class SharedChannelConfigsView(ChannelConfigsView):
    serializer_class = SharedChannelConfigSerializer
