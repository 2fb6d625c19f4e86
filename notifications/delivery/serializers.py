from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.models.configs import CHANNELS
from notifications.delivery import control, explain
from notifications.intake.serializers import MomentField, PriorityField
from notifications.models import Attempt, Delivery, Receipt
from notifications.states import Status
from tenants.api.fields import UuidField
from tenants.api.serializers import Strict

HIDDEN = "Only operators see the exchange with a shared config's provider."


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    class Meta:
        model = Attempt
        fields = (
            "number", "config", "provider", "outcome", "detail", "request", "reply", "started_at",
            "seconds",
        )  # fmt: skip

    def to_representation(self, instance: Attempt) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if instance.shared and not self.context["request"].user.is_operator:
            shown |= {"request": HIDDEN, "reply": HIDDEN}
        return shown


class ReceiptSerializer(serializers.ModelSerializer[Receipt]):
    class Meta:
        model = Receipt
        fields = ("status", "address", "detail", "created_at")


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    event = serializers.UUIDField(source="event_id")
    notification = serializers.UUIDField(source="notification_id")
    priority = PriorityField()

    class Meta:
        model = Delivery
        fields: tuple[str, ...] = (
            "id", "event", "notification", "recipient", "channel", "address", "config", "priority",
            "status", "reason", "detail", "attempt_count", "provider_id", "due_at", "expires_at",
            "created_at", "ended_at",
        )  # fmt: skip

    def to_representation(self, instance: Delivery) -> dict[str, Any]:
        reason, detail = explain.reason_of(instance)
        return {**super().to_representation(instance), "reason": reason, "detail": detail}


class DeliveryDetailSerializer(DeliverySerializer):
    step = serializers.DictField()
    content = serializers.SerializerMethodField()
    attempts = AttemptSerializer(many=True)
    receipts = ReceiptSerializer(many=True)

    class Meta(DeliverySerializer.Meta):
        fields = (*DeliverySerializer.Meta.fields, "step", "content", "attempts", "receipts")

    @extend_schema_field({"type": "object", "nullable": True, "additionalProperties": True})
    def get_content(self, delivery: Delivery) -> Any:
        return explain.content_of(delivery)


class SelectionSerializer(Strict):
    """Which deliveries: the same for listing, replaying and cancelling."""

    event = UuidField(required=False)
    recipient = serializers.CharField(required=False)
    channel = serializers.ChoiceField(CHANNELS, required=False)
    status = serializers.ChoiceField(Status.choices, required=False)
    reason = serializers.CharField(required=False)
    config = serializers.CharField(required=False)
    since = MomentField(source="created_at__gte", required=False)
    until = MomentField(source="created_at__lt", required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "event" in attrs:
            attrs["pk__in"] = control.of_event(attrs.pop("event")).values("pk")
        return attrs


class ReplaySerializer(Strict):
    current_template = serializers.BooleanField(
        required=False, help_text="Render from the template as it is now, not as it was."
    )


class BulkSerializer(SelectionSerializer):
    dry_run = serializers.BooleanField(required=False, help_text="Only count.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """The event stays: a digest that is selected by it is cancelled only for it."""
        return attrs | super().validate(dict(attrs))


class BulkReplaySerializer(ReplaySerializer, BulkSerializer):
    pass


class ReplayedSerializer(serializers.Serializer[Any]):
    replayed = serializers.IntegerField()
    dry_run = serializers.BooleanField()


class CancelledSerializer(serializers.Serializer[Any]):
    cancelled = serializers.IntegerField()
    too_late = serializers.IntegerField()
    dry_run = serializers.BooleanField(required=False)
