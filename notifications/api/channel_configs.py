"""Channel configs: create, change, pause, resume and test."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.fields import ChoiceField
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.models import ChannelConfig
from channels_app.models.configs import CHANNEL_CHOICES
from notifications.delivery import config_serializers
from notifications.delivery.actions import test_send
from tenants.access import Right
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView


class ConfigFilters(Strict):
    channel = ChoiceField(CHANNEL_CHOICES, required=False)


class ChannelConfigsView(ConfigurationView):
    """A channel config is an account at a provider, with its rate limit and retry policy."""

    queryset = ChannelConfig.objects.all()
    serializer_class = config_serializers.ChannelConfigSerializer
    filter_serializer = ConfigFilters
    may_edit = False

    def resolve_tenant(self, slug: str | None) -> Right:
        rights = super().resolve_tenant(slug)
        self.may_edit = Right.EDIT in rights
        return rights

    def get_serializer_context(self) -> dict[str, Any]:
        return super().get_serializer_context() | {"may_edit": self.may_edit}

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def pause(self, request: Request, **_: Any) -> Response:
        """Hold this config's deliveries until it is resumed."""
        self.validate_body(Strict)
        return self.set_state("paused", paused=True)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def resume(self, request: Request, **_: Any) -> Response:
        self.validate_body(Strict)
        return self.set_state("resumed", paused=False)

    @extend_schema(request=test_send.TrialSerializer, responses=test_send.TrialResultSerializer)
    @action(["POST"], detail=True)
    def test(self, request: Request, **_: Any) -> Response:
        """Send a test message through this config, and return the provider's response."""
        config, body = self.get_object(), self.validate_body(test_send.TrialSerializer)
        return Response(test_send.send_test(config, body["to"]))


class SharedChannelConfigsView(ChannelConfigsView):
    serializer_class = config_serializers.SharedChannelConfigSerializer
