from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from channels_app.admin import ChannelConfigAdmin
from channels_app.models import ChannelConfig
from notifications.delivery.config_schema import (
    ChannelConfigSerializer,
    SharedChannelConfigSerializer,
)
from notifications.delivery.trial import TrialSerializer, send_test
from tenants.admin.display import Panel, badge, facts
from tenants.admin.operations import Operation


@admin.register(ChannelConfig)
class TestableConfigAdmin(ChannelConfigAdmin):
    serializer = ChannelConfigSerializer
    shared_serializer = SharedChannelConfigSerializer
    operations = (
        Operation("test", "Send a test", schema=TrialSerializer, repeats=True),
        *ChannelConfigAdmin.operations,
    )

    def test(self, request: HttpRequest, config: ChannelConfig, data: Any) -> list[Panel]:
        answer = send_test(config, data["to"])
        said = {
            "outcome": badge(answer["outcome"], "good" if answer["ok"] else "bad"),
            "detail": answer["detail"],
            "took": f"{answer['seconds']:.2f} s",
        }
        exchange = [("Request", answer["request"]), ("Reply", answer["reply"])]
        return [Panel("The provider's answer", facts=facts(said), texts=exchange)]
