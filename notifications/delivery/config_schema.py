"""The channel config's schema, with what only this app knows: which rules name one."""

from typing import Any

from channels_app import serializers
from channels_app.models import ChannelConfig
from notifications.content.usage import refuse_if_used, rules_naming
from tenants.api.serializers import Shared


def _refuse_if_named(config: ChannelConfig) -> None:
    """A step that names its config goes through no other, so its deliveries would fail."""
    refuse_if_used("config", rules_naming(config, "config", channel=config.channel))


class ChannelConfigSerializer(serializers.ChannelConfigSerializer):
    def update(self, instance: ChannelConfig, validated_data: Any) -> Any:
        if instance.active and not self.current(validated_data, "active"):
            _refuse_if_named(instance)
        return super().update(instance, validated_data)

    def remove(self, instance: ChannelConfig) -> None:
        _refuse_if_named(instance)
        super().remove(instance)


class SharedChannelConfigSerializer(Shared, ChannelConfigSerializer):
    class Meta(ChannelConfigSerializer.Meta):
        fields = (*ChannelConfigSerializer.Meta.fields, "granted_to")
