"""The schema of a channel config. Its `settings` follow the provider's own schema."""

from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from channels_app.messages import DESTINATION_CHANNELS, Channel
from channels_app.models import ChannelConfig
from channels_app.providers.base import Provider
from channels_app.providers.registry import providers
from channels_app.retry import RetryPolicy
from tenants import jsontext
from tenants.api.fields import WEEK_SECONDS, KeyField, RateLimitSerializer
from tenants.api.serializers import ConfigurationSerializer, NestedObjectField, Strict

# Settings that decide where the secrets are sent.
DESTINATION_SETTINGS = ("host", "url", "base_url", "token_url", "path", "headers", "body")
# Limits the work of redacting secrets, which runs on the event loop that all tenants share.
MAX_SETTINGS_BYTES = 128 * 1024
STATUS_EVENTS = ("delivery.sent", "delivery.delivered", "delivery.bounced", "delivery.failed")
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class RetrySerializer(Strict):
    initial_delay = serializers.FloatField(min_value=0.01, max_value=WEEK_SECONDS, **OPTIONAL)
    multiplier = serializers.FloatField(min_value=1, max_value=100, **OPTIONAL)
    max_delay = serializers.FloatField(min_value=0.01, max_value=WEEK_SECONDS, **OPTIONAL)
    max_attempts = serializers.IntegerField(min_value=1, max_value=1000, **OPTIONAL)


def _patched(stored: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in (stored | given).items() if value is not None}


def secret_names(provider: type[Provider]) -> set[str]:
    return {name for name, field in provider.settings_schema().fields.items() if field.write_only}


class ChannelConfigSerializer(ConfigurationSerializer):
    immutable_fields = ("key", "channel")
    key = KeyField()
    settings = serializers.DictField(
        required=False,
        help_text="The provider's settings. Secrets are never shown. A PATCH changes only the"
        " settings that it names; null removes one.",
    )
    max_in_flight = serializers.IntegerField(min_value=1, max_value=10_000, required=False)
    rate_limit = NestedObjectField(RateLimitSerializer, required=False, allow_null=True)
    retry = NestedObjectField(
        RetrySerializer,
        required=False,
        help_text="A PATCH changes only the values that it names; null restores one's default.",
    )
    status_events = serializers.ListField(
        child=serializers.ChoiceField(STATUS_EVENTS), max_length=len(STATUS_EVENTS), required=False
    )
    callback_url = serializers.CharField(read_only=True)

    class Meta:
        model = ChannelConfig
        fields: tuple[str, ...] = (
            "key", "channel", "provider", "settings", "source", "app", "rank", "active", "paused",
            "max_in_flight", "rate_limit", "retry", "status_events", "callback_url", "problem",
            "problem_at", "created_at", "updated_at",
        )  # fmt: skip
        read_only_fields = ("paused",)
        validators: list[Any] = []

    # Secrets that this write generated. Only its response shows them.
    new_secrets: dict[str, str] = {}

    def validate_channel(self, channel: str) -> str:
        if channel == Channel.IN_APP:
            raise serializers.ValidationError("in_app needs no config.")
        if self.tenant_id is None and channel in DESTINATION_CHANNELS:
            raise serializers.ValidationError(f"A {channel} config cannot be shared.")
        return channel

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = self.value_after_save(attrs, "channel")
        provider = self._find_provider(channel, self.value_after_save(attrs, "provider"))
        is_new = not self.instance or self.instance.provider != provider.name
        if is_new:
            attrs.setdefault("max_in_flight", provider.max_in_flight)
        if is_new or "settings" in attrs:
            stored = {} if is_new else self.value_after_save({}, "settings")
            attrs["settings"] = self._merge_settings(provider, stored, attrs.get("settings", {}))
        if attrs.get("status_events") and channel != Channel.WEBHOOK:
            raise serializers.ValidationError({"status_events": "Only a webhook can have these."})
        if "retry" in attrs:
            attrs["retry"] = _patched(self.value_after_save({}, "retry"), attrs["retry"])
        return attrs

    def _find_provider(self, channel: str, name: str) -> type[Provider]:
        if (channel, name) not in providers():
            known = ", ".join(sorted(name for each, name in providers() if each == channel))
            raise serializers.ValidationError({"provider": f"For {channel}, use one of: {known}."})
        return providers()[channel, name]

    def _merge_settings(
        self, provider: type[Provider], stored: dict[str, Any], given: dict[str, Any]
    ) -> dict[str, Any]:
        merged = _patched(stored, given)
        if len(jsontext.encode(merged)) > MAX_SETTINGS_BYTES:
            message = f"The settings are larger than the limit of {MAX_SETTINGS_BYTES:,} bytes."
            raise serializers.ValidationError({"settings": message})
        self.new_secrets = {k: v for k, v in provider.new_secrets().items() if not merged.get(k)}
        try:
            validated = provider.settings_schema().run_validation({**merged, **self.new_secrets})
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"settings": error.detail}) from None
        # A new destination needs the secrets again, or an editor could send them to their server.
        changed = [k for k in DESTINATION_SETTINGS if stored and validated.get(k) != stored.get(k)]
        sent = secret_names(provider) - provider.signing_secrets
        kept = [name for name in sent if stored.get(name) and name not in given]
        if changed and kept:
            message = f"Provide this secret again, because {changed[0]} changes."
            raise serializers.ValidationError({"settings": dict.fromkeys(sorted(kept), message)})
        return dict(validated)

    def update(self, instance: ChannelConfig, validated_data: Any) -> Any:
        if "settings" in validated_data:
            validated_data |= {"revision": instance.revision + 1, "problem": "", "problem_at": None}
        return super().update(instance, validated_data)

    def to_representation(self, instance: ChannelConfig) -> dict[str, Any]:
        provider = providers().get((instance.channel, instance.provider))
        # Without the provider's schema any setting could be a secret.
        secrets = secret_names(provider) if provider else set(instance.settings)
        visible = {name: value for name, value in instance.settings.items() if name not in secrets}
        if provider and not self.context.get("may_edit", True):
            visible = dict(provider.redact_settings(visible))
        return {
            **super().to_representation(instance),
            "settings": visible | self.new_secrets,
            "retry": asdict(RetryPolicy(**instance.retry)),
        }
