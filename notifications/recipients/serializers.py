from typing import Any

from rest_framework import serializers

from channels_app.messages import Channel
from notifications.models import Device, Recipient, Suppression
from notifications.recipients import suppressions
from notifications.recipients.fields import IdField, PersonFields, read_address
from tenants.api.serializers import Configuration, Strict


class RecipientSerializer(PersonFields, serializers.ModelSerializer[Recipient]):
    id = IdField(source="key", required=False)

    class Meta:
        model = Recipient
        fields = (
            "id",
            "email",
            "phone",
            "name",
            "locale",
            "timezone",
            "data",
            "quiet_hours",
            "created_at",
        )

    def to_representation(self, instance: Recipient) -> dict[str, Any]:
        return {**super().to_representation(instance), "quiet_hours": instance.quiet_hours or None}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """PUT blanks what it leaves out; PATCH only what it gives as null."""
        names = [
            name for name in PersonFields._declared_fields if name in attrs or not self.partial
        ]
        blank = Recipient()
        return attrs | {name: attrs.get(name) or getattr(blank, name) for name in names}


class DeviceSerializer(Strict, serializers.ModelSerializer[Device]):
    token = serializers.RegexField(r"^[!-~]+\Z", max_length=1024)

    class Meta:
        model = Device
        fields = ("token", "platform", "app", "created_at")

    def create(self, validated_data: dict[str, Any]) -> Device:
        """A token belongs to whoever registered it last: a phone can change hands."""
        recipient, token = validated_data["recipient"], validated_data.pop("token")
        suppressions.lift(recipient.tenant_id, Channel.PUSH, token, Suppression.Reason.DEAD_TOKEN)
        return Device.objects.update_or_create(
            tenant_id=recipient.tenant_id, token=token, defaults=validated_data
        )[0]


class SuppressionSerializer(Configuration):
    fixed = ("channel", "address", "reason")

    class Meta:
        model = Suppression
        fields = ("id", "channel", "address", "reason", "detail", "created_at")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.instance:
            return attrs
        channel = attrs["channel"]
        try:
            address = read_address(channel, attrs["address"], self.context.get("phone_region"))
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"address": error.detail}) from None
        return attrs | {"address": suppressions.spelled(channel, address)}

    def create(self, validated_data: dict[str, Any]) -> Suppression:
        details = {"detail": validated_data.pop("detail", "")}
        entry = {"reason": Suppression.Reason.MANUAL, **validated_data}
        return Suppression.objects.get_or_create(details, tenant_id=self.tenant_id, **entry)[0]
