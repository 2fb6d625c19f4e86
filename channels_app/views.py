from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.fields import ChoiceField
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.models import ChannelConfig
from channels_app.models.configs import CHANNELS
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView


class ConfigSelection(Strict):
    channel = ChoiceField(CHANNELS, required=False)


class ChannelConfigsView(ConfigurationView):
    queryset = ChannelConfig.objects.all()
    selection = ConfigSelection

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def pause(self, request: Request, **_: Any) -> Response:
        """Hold this config's deliveries until it is resumed."""
        self.read(Strict)
        return self.switch("paused", paused=True)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def resume(self, request: Request, **_: Any) -> Response:
        self.read(Strict)
        return self.switch("resumed", paused=False)
