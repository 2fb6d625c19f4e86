"""Registers the admin of channel configs, and adds the test send to it."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from channels_app.admin import ChannelConfigAdmin
from channels_app.models import ChannelConfig
from notifications.delivery import config_serializers
from notifications.delivery.actions.test_send import TrialSerializer, send_test
from tenants.admin.display import Panel, badge, facts
from tenants.admin.operations import Operation


@admin.register(ChannelConfig)
class TestableConfigAdmin(ChannelConfigAdmin):
    serializer = config_serializers.ChannelConfigSerializer
    shared_serializer = config_serializers.SharedChannelConfigSerializer
    operations = (
        Operation("test", "Send a test", schema=TrialSerializer, keeps_form=True),
        *ChannelConfigAdmin.operations,
    )

    def test(self, request: HttpRequest, config: ChannelConfig, data: Any) -> list[Panel]:
        result = send_test(config, data["to"])
        values = {
            "outcome": badge(result["outcome"], "good" if result["ok"] else "bad"),
            "detail": result["detail"],
            "took": f"{result['seconds']:.2f} s",
        }
        exchange = [("Request", result["request"]), ("Reply", result["reply"])]
        return [Panel("The provider's response", facts=facts(values), texts=exchange)]
