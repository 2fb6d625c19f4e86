"""Serializers for recipients, and for their devices, suppressions and preferences."""

from typing import Any

from rest_framework import serializers

from channels_app.messages import Channel
from notifications.models import Device, Recipient, Suppression
from notifications.recipients import preferences, suppressions
from notifications.recipients.fields import IdField, PersonFields, parse_address
from notifications.recipients.people import CONTACT_FIELDS, PERSONAL_CHANNELS
from tenants.api.serializers import ConfigurationSerializer, Strict
from tenants.webhook_urls import webhook_address

MAX_SCOPES = 500


class RecipientSerializer(PersonFields, serializers.ModelSerializer[Recipient]):
    id = IdField(source="key", required=False)

    class Meta:
        model = Recipient
        fields = (
            "id", "email", "phone", "name", "locale", "timezone", "data", "quiet_hours",
            "created_at",
        )  # fmt: skip

    def to_representation(self, instance: Recipient) -> dict[str, Any]:
        return {**super().to_representation(instance), "quiet_hours": instance.quiet_hours or None}

    def validate_data(self, data: Any) -> Any:
        """A PATCH merges into the context's `stored_data`. The limit applies to the result."""
        if isinstance(data, dict) and "stored_data" in self.context:
            merged = self.context["stored_data"] | data
            data = {k: v for k, v in merged.items() if v is not None or k not in data}
        return super().validate_data(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A PUT clears the fields that it leaves out. A PATCH clears only those that are null."""
        names = [k for k in PersonFields._declared_fields if k in attrs or not self.partial]
        blank = Recipient()
        flags = {f"{name}_from_event": False for name in CONTACT_FIELDS if name in names}
        return attrs | {n: attrs.get(n) or getattr(blank, n) for n in names} | flags


class DeviceSerializer(Strict, serializers.ModelSerializer[Device]):
    token = serializers.RegexField(r"^[!-~]+\Z", max_length=1024)

    class Meta:
        model = Device
        fields = ("token", "platform", "app", "created_at")

    def create(self, validated_data: dict[str, Any]) -> Device:
        """A token belongs to whoever registered it last: a phone can get a new owner."""
        recipient, token = validated_data["recipient"], validated_data.pop("token")
        suppressions.lift(recipient.tenant_id, Channel.PUSH, token, Suppression.Reason.DEAD_TOKEN)
        return Device.objects.update_or_create(
            tenant_id=recipient.tenant_id, token=token, defaults=validated_data
        )[0]


class SuppressionSerializer(ConfigurationSerializer):
    immutable_fields = ("channel", "address", "reason")

    class Meta:
        model = Suppression
        fields = ("id", "channel", "address", "reason", "detail", "created_at")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.instance:
            return attrs
        channel = attrs["channel"]
        try:
            address = parse_address(channel, attrs["address"], self.context.get("phone_region"))
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"address": error.detail}) from None
        if channel == Channel.WEBHOOK:
            address = webhook_address(address)
        return attrs | {"address": suppressions.normalise_address(channel, address)}

    def create(self, validated_data: dict[str, Any]) -> Suppression:
        details = {"detail": validated_data.pop("detail", "")}
        entry = {"reason": Suppression.Reason.MANUAL, **validated_data}
        return Suppression.objects.get_or_create(details, tenant_id=self.tenant_id, **entry)[0]


class ChoicesField(serializers.DictField):
    """For each channel: true, false, or null for the default. One boolean sets every channel."""

    child = serializers.BooleanField(allow_null=True)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, bool):
            return dict.fromkeys(PERSONAL_CHANNELS, data)
        choices = super().to_internal_value(data)
        if unknown := choices.keys() - PERSONAL_CHANNELS:
            known = ", ".join(PERSONAL_CHANNELS)
            raise serializers.ValidationError({min(unknown): f"Use one of: {known}."})
        return choices


class ScopesField(serializers.DictField):
    child = ChoicesField(allow_null=True)

    def to_internal_value(self, data: Any) -> Any:
        scopes = super().to_internal_value(data)
        if any(len(name) > 100 for name in scopes):
            raise serializers.ValidationError("A name has at most 100 characters.")
        return scopes


class PreferencesSerializer(Strict):
    """A change of preferences. What it leaves out stays as it is."""

    channels = ChoicesField(required=False, allow_null=True)
    categories = ScopesField(required=False, allow_null=True)
    rules = ScopesField(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # The limit applies to the result, so the context holds the `stored` preferences.
        merged = preferences.merge_choices(self.context.get("stored", {}), attrs)
        for name, scopes in merged.items():
            if len(scopes) > MAX_SCOPES:
                raise serializers.ValidationError({name: f"The limit is {MAX_SCOPES} entries."})
        return attrs
