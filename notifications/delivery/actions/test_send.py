"""Sends a test message through one config at once, and returns the provider's reply."""

from typing import Any

from django.conf import settings
from django.utils import timezone
from rest_framework import serializers

from channels_app.configs import Config, capture_account
from channels_app.messages import DESTINATION_CHANNELS, Channel, Message, SourceEvent
from channels_app.models import ChannelConfig
from channels_app.transport.sender import get_sender
from notifications.delivery.lanes import daily_caps
from notifications.delivery.worker.config_choice import is_captured
from notifications.models.fields import new_id
from notifications.recipients.fields import parse_address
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
    """Test mode and the daily cap apply to it as to any message."""
    config, now, tenant = Config.from_row(row), timezone.now(), row.tenant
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
    count = daily_caps.take_one(tenant, row.channel) if tenant else None
    account = capture_account(row.channel) if captured else config.account
    outcome = get_sender().send(account, message)
    error, exchange = outcome.error, outcome.exchange
    if count:
        daily_caps.refund_one(count, error)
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
        return parse_address(row.channel, typed, row.tenant.phone_region if row.tenant else "")
    except serializers.ValidationError as error:
        raise serializers.ValidationError({"to": error.detail}) from None
