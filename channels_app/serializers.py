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
from tenants.api.fields import WEEK, KeyField, RateLimitSerializer
from tenants.api.serializers import Configuration, Strict, Whole

# Settings that decide where the secrets are sent.
DIALLED = ("host", "url", "base_url", "token_url", "path", "headers", "body")
# Every send is searched for each secret, on the loop that all tenants share.
MAX_SETTINGS_BYTES = 128 * 1024
STATUS_EVENTS = ("delivery.sent", "delivery.delivered", "delivery.bounced", "delivery.failed")


class RetrySerializer(Strict):
    initial_delay = serializers.FloatField(min_value=0.01, max_value=WEEK, required=False)
    multiplier = serializers.FloatField(min_value=1, max_value=100, required=False)
    max_delay = serializers.FloatField(min_value=0.01, max_value=WEEK, required=False)
    max_attempts = serializers.IntegerField(min_value=1, max_value=1000, required=False)


def secret_names(provider: type[Provider]) -> set[str]:
    return {name for name, field in provider.settings_schema().fields.items() if field.write_only}


class ChannelConfigSerializer(Configuration):
    fixed = ("key", "channel")
    key = KeyField()
    settings = serializers.DictField(
        required=False,
        help_text="The provider's settings. Secrets are never shown. A PATCH changes only the"
        " settings that it names; null removes one.",
    )
    max_in_flight = serializers.IntegerField(min_value=1, max_value=10_000, required=False)
    rate_limit = Whole(RateLimitSerializer, required=False, allow_null=True)
    retry = Whole(RetrySerializer, required=False)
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

    # Secrets that this write made, and shows once.
    made: dict[str, str] = {}

    def validate_channel(self, channel: str) -> str:
        if channel == Channel.IN_APP:
            raise serializers.ValidationError("in_app needs no config.")
        if self.tenant_id is None and channel in DESTINATION_CHANNELS:
            raise serializers.ValidationError(f"A {channel} config cannot be shared.")
        return channel

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        provider = self._provider(self.current(attrs, "channel"), self.current(attrs, "provider"))
        is_new = not self.instance or self.instance.provider != provider.name
        if is_new:
            attrs.setdefault("max_in_flight", provider.max_in_flight)
        if is_new or "settings" in attrs:
            stored = {} if is_new else self.current({}, "settings")
            attrs["settings"] = self._settings(provider, stored, attrs.get("settings", {}))
        if attrs.get("status_events") and self.current(attrs, "channel") != Channel.WEBHOOK:
            raise serializers.ValidationError({"status_events": "Only a webhook takes these."})
        if "retry" in attrs:
            attrs["retry"] = {**self.current({}, "retry"), **attrs["retry"]}
        return attrs

    def _provider(self, channel: str, name: str) -> type[Provider]:
        if (channel, name) not in providers():
            known = ", ".join(sorted(name for of, name in providers() if of == channel))
            raise serializers.ValidationError({"provider": f"For {channel}, use one of: {known}."})
        return providers()[channel, name]

    def _settings(
        self, provider: type[Provider], stored: dict[str, Any], given: dict[str, Any]
    ) -> dict[str, Any]:
        merged = {name: value for name, value in {**stored, **given}.items() if value is not None}
        if len(jsontext.encode(merged)) > MAX_SETTINGS_BYTES:
            message = f"They are larger than the limit of {MAX_SETTINGS_BYTES:,} bytes."
            raise serializers.ValidationError({"settings": message})
        self.made = {
            name: made for name, made in provider.made_secrets().items() if not merged.get(name)
        }
        try:
            checked = provider.settings_schema().run_validation({**merged, **self.made})
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"settings": error.detail}) from None
        # Otherwise whoever may edit a config could read its secrets at a server of their own.
        moved = [name for name in DIALLED if stored and checked.get(name) != stored.get(name)]
        sent = secret_names(provider) - provider.signing_secrets
        kept = [name for name in sent if stored.get(name) and name not in given]
        if moved and kept:
            message = f"Give this again, because {moved[0]} changes."
            raise serializers.ValidationError({"settings": dict.fromkeys(sorted(kept), message)})
        return dict(checked)

    def update(self, instance: ChannelConfig, validated_data: Any) -> Any:
        if "settings" in validated_data:
            validated_data |= {"revision": instance.revision + 1, "problem": "", "problem_at": None}
        return super().update(instance, validated_data)

    def to_representation(self, instance: ChannelConfig) -> dict[str, Any]:
        provider = providers().get((instance.channel, instance.provider))
        # Without the provider's schema there is no telling which settings are secret.
        hidden = secret_names(provider) if provider else set(instance.settings)
        shown = {name: value for name, value in instance.settings.items() if name not in hidden}
        return {
            **super().to_representation(instance),
            "settings": shown | self.made,
            "retry": asdict(RetryPolicy(**instance.retry)),
        }
