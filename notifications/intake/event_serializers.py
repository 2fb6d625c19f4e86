"""How the API shows a stored event."""

from typing import Any

import msgspec
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from notifications.delivery.actions import changes
from notifications.delivery.serializers import DeliverySerializer, prepare_for_list
from notifications.fields import PriorityField
from notifications.models import Event
from tenants.api.lists import MAX_PAGE_SIZE


class DecisionSerializer(serializers.Serializer[Any]):
    rule = serializers.CharField()
    matched = serializers.BooleanField()
    reason = serializers.CharField()
    detail = serializers.CharField()


class StoredEventSerializer(serializers.ModelSerializer[Event]):
    priority = PriorityField()
    rules = serializers.SerializerMethodField(help_text="The keys of the rules that matched.")

    class Meta:
        model = Event
        fields: tuple[str, ...] = (
            "id", "type", "source", "entrance", "status", "reason", "rules", "priority", "send_at",
            "sensitive", "created_at",
        )  # fmt: skip

    def get_rules(self, event: Event) -> list[str]:
        return [each["rule"] for each in event.decisions if each["matched"] and each["rule"]]


class EventDetailSerializer(StoredEventSerializer):
    data = serializers.SerializerMethodField()  # type: ignore[assignment]
    decisions = DecisionSerializer(many=True)
    deliveries = serializers.SerializerMethodField(help_text=f"The first {MAX_PAGE_SIZE}.")
    more_to_come = serializers.SerializerMethodField(
        help_text="Whether more deliveries will follow, from a large audience or from a digest."
    )

    class Meta(StoredEventSerializer.Meta):
        fields = (
            *StoredEventSerializer.Meta.fields, "data", "decisions", "deliveries", "more_to_come",
        )  # fmt: skip

    def get_more_to_come(self, event: Event) -> bool:
        return event.expansions.exists() or event.digest_entries.filter(delivery=None).exists()

    @extend_schema_field(OpenApiTypes.ANY)
    def get_data(self, event: Event) -> Any:
        return None if event.sensitive else msgspec.Raw(event.data)

    @extend_schema_field(DeliverySerializer(many=True))
    def get_deliveries(self, event: Event) -> Any:
        rows = prepare_for_list(changes.deliveries_of_event(event.pk).order_by("pk"))
        return DeliverySerializer(rows[:MAX_PAGE_SIZE], many=True).data
