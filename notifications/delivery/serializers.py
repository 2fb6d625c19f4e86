"""How the API shows deliveries, attempts and receipts, and how it filters deliveries."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.models.configs import CHANNEL_CHOICES
from notifications.delivery import explain
from notifications.delivery.actions import changes
from notifications.fields import AwareDateTimeField, PriorityField
from notifications.models import Attempt, Delivery, Lane, Receipt
from notifications.states import Status
from tenants.api.fields import UuidField
from tenants.api.serializers import Strict

OPERATORS_ONLY_NOTE = "Only operators see the exchange with a shared config's provider."


class AttemptSerializer(serializers.ModelSerializer[Attempt]):
    request = serializers.SerializerMethodField()

    class Meta:
        model = Attempt
        fields = (
            "number", "config", "provider", "outcome", "detail", "request", "reply", "started_at",
            "seconds",
        )  # fmt: skip

    def get_request(self, attempt: Attempt) -> str:
        return explain.request_of(attempt)

    def to_representation(self, instance: Attempt) -> dict[str, Any]:
        data = super().to_representation(instance)
        if instance.shared and not self.context["request"].user.is_operator:
            data |= {"request": OPERATORS_ONLY_NOTE, "reply": OPERATORS_ONLY_NOTE}
        return data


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


class DeliveryFilters(Strict):
    """The same filters select deliveries to list, to replay and to cancel."""

    event = UuidField(required=False)
    upload = UuidField(required=False)
    recipient = serializers.CharField(required=False)
    channel = serializers.ChoiceField(CHANNEL_CHOICES, required=False)
    status = serializers.ChoiceField(Status.choices, required=False)
    reason = serializers.CharField(required=False, help_text="The reason that a delivery shows.")
    config = serializers.CharField(required=False)
    since = AwareDateTimeField(source="created_at__gte", required=False)
    until = AwareDateTimeField(source="created_at__lt", required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "event" in attrs:
            attrs["pk__in"] = changes.deliveries_of_event(attrs.pop("event")).values("pk")
        if "reason" in attrs:
            lanes = Lane.objects.filter(tenant=self.context["tenant_id"])
            attrs["reason"] = explain.has_reason(attrs["reason"], lanes)
        return attrs


class ReplaySerializer(Strict):
    current_template = serializers.BooleanField(
        required=False,
        help_text="Render with the template's current version, not the original one.",
    )


class BulkSerializer(DeliveryFilters):
    dry_run = serializers.BooleanField(required=False, help_text="Count, and change nothing.")

    def to_internal_value(self, data: Any) -> Any:
        """Refuses a null or empty filter: to ignore it would select every delivery."""
        names = DeliveryFilters._declared_fields if isinstance(data, dict) else ()
        if empty := [name for name in names if name in data and data[name] in (None, "")]:
            message = "A filter cannot be null or empty. Leave it out to match every value."
            raise serializers.ValidationError({name: [message] for name in empty})
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Keeps `event`, so that a cancel removes only that event from a digest."""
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


def prepare_for_list(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    return deliveries.defer("content", "step", "person").prefetch_related(
        "lane__tenant__daily_counts", "lane__config"
    )
