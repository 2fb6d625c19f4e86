"""The channel config's serializers, which refuse to remove a config that a rule names."""

from typing import Any

from channels_app import serializers
from channels_app.models import ChannelConfig
from notifications.content.usage import check_unused, rules_using
from tenants.api.serializers import SharedSerializerMixin


def _refuse_if_named(config: ChannelConfig) -> None:
    """A step that names its config goes through no other, so its deliveries would fail."""
    check_unused("config", rules_using(config, "config", channel=config.channel))


class ChannelConfigSerializer(serializers.ChannelConfigSerializer):
    def update(self, instance: ChannelConfig, validated_data: Any) -> Any:
        if instance.active and not self.value_after_save(validated_data, "active"):
            _refuse_if_named(instance)
        return super().update(instance, validated_data)

    def remove(self, instance: ChannelConfig) -> None:
        _refuse_if_named(instance)
        super().remove(instance)


class SharedChannelConfigSerializer(SharedSerializerMixin, ChannelConfigSerializer):
    class Meta(ChannelConfigSerializer.Meta):
        fields = (*ChannelConfigSerializer.Meta.fields, "granted_to")
