"""Events once they are stored: reading and cancelling them."""

from dataclasses import asdict
from typing import Any

import msgspec
from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.delivery import control, orders
from notifications.delivery.serializers import CancelledSerializer, DeliverySerializer
from notifications.delivery.views import for_listing
from notifications.intake.serializers import MomentField, PriorityField
from notifications.intake.views import EventIntake
from notifications.models import Event
from notifications.states import Entrance, EventStatus
from tenants.access import Right
from tenants.api.lists import MOST_LIMIT
from tenants.api.serializers import Strict
from tenants.api.views import ReadView, TenantView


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
        return [made["rule"] for made in event.decisions if made["matched"] and made["rule"]]


class EventDetailSerializer(StoredEventSerializer):
    data = serializers.SerializerMethodField()  # type: ignore[assignment]
    decisions = DecisionSerializer(many=True)
    deliveries = serializers.SerializerMethodField(help_text=f"The first {MOST_LIMIT}.")
    more_to_come = serializers.SerializerMethodField(
        help_text="A large topic is still being expanded, or a digest is still to be joined."
    )

    class Meta(StoredEventSerializer.Meta):
        fields = (
            *StoredEventSerializer.Meta.fields,
            "data",
            "decisions",
            "deliveries",
            "more_to_come",
        )

    def get_more_to_come(self, event: Event) -> bool:
        return event.expansions.exists() or event.digest_entries.filter(delivery=None).exists()

    @extend_schema_field(OpenApiTypes.ANY)
    def get_data(self, event: Event) -> Any:
        return None if event.sensitive else msgspec.Raw(event.data)

    @extend_schema_field(DeliverySerializer(many=True))
    def get_deliveries(self, event: Event) -> Any:
        rows = for_listing(control.of_event(event.pk).order_by("pk"))[:MOST_LIMIT]
        return DeliverySerializer(rows, many=True).data


class EventSelection(Strict):
    type = serializers.CharField(required=False)
    source = serializers.CharField(required=False)  # type: ignore[assignment]
    status = serializers.ChoiceField(EventStatus.choices, required=False)
    since = MomentField(source="created_at__gte", required=False)
    until = MomentField(source="created_at__lt", required=False)


class EventList(mixins.ListModelMixin, TenantView):
    queryset = Event.objects.defer("data", "options", "message")
    selection = EventSelection

    def get_serializer_class(self) -> Any:
        return EventDetailSerializer if self.detail else StoredEventSerializer


class IngestedView(EventList):
    """The events that came through the signed ingest."""

    def get_queryset(self) -> QuerySet[Event]:
        return super().get_queryset().filter(entrance=Entrance.INGEST)


class EventsView(EventIntake, ReadView, EventList):
    needs = {**EventIntake.needs, "cancel": Right.SEND}

    @extend_schema(request=None, responses=CancelledSerializer)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, **_: Any) -> Response:
        """Stop all of the event that is not in flight, and all retries."""
        self.read(Strict)
        return Response(asdict(orders.cancel_event(self.get_object(), self.author)))
