"""Events: list, preview, process, replay and cancel. `intake.py` accepts new ones."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.api.intake import IntakeView
from notifications.api.skipped_recipients import SkipSerializer
from notifications.delivery.actions import audited
from notifications.delivery.serializers import CancelledSerializer
from notifications.fields import AwareDateTimeField
from notifications.intake import event_serializers
from notifications.intake.event_serializers import EventDetailSerializer
from notifications.intake.route_now import RIGHT_TO_PROCESS, process_event
from notifications.intake.serializers import EventSerializer
from notifications.models import Event
from notifications.preview.chunks import MAX_SHOWN
from notifications.preview.events import preview
from notifications.states import Entrance, EventStatus
from tenants.access import Right
from tenants.api.serializers import Strict
from tenants.api.views import ReadView, TenantView


class EventFilters(Strict):
    type = serializers.CharField(required=False)
    source = serializers.CharField(required=False)  # type: ignore[assignment]
    status = serializers.ChoiceField(EventStatus.choices, required=False)
    since = AwareDateTimeField(source="created_at__gte", required=False)
    until = AwareDateTimeField(source="created_at__lt", required=False)


class EventListView(mixins.ListModelMixin, TenantView):
    queryset = Event.objects.defer("data", "options", "message")
    filter_serializer = EventFilters

    def get_serializer_class(self) -> Any:
        return EventDetailSerializer if self.detail else event_serializers.StoredEventSerializer


class IngestedEventsView(EventListView):
    """The events that arrived as signed webhooks."""

    def get_queryset(self) -> QuerySet[Event]:
        return super().get_queryset().filter(entrance=Entrance.INGEST)


class EventsView(IntakeView, ReadView, EventListView):
    required_rights = {**IntakeView.required_rights, "cancel": Right.SEND}

    @extend_schema(request=None, responses=CancelledSerializer)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, **_: Any) -> Response:
        """Cancel the event's pending deliveries. Those in flight are not retried."""
        self.validate_body(Strict)
        return Response(asdict(audited.cancel_event(self.get_object(), self.author)))

    @extend_schema(request=None, responses={202: EventDetailSerializer})
    @action(["POST"], detail=True)
    def replay(self, request: Request, **_: Any) -> Response:
        """Route an event again after its routing failed. Nobody is notified twice."""
        self.validate_body(Strict)
        event = self.get_object()
        audited.replay_event(event, self.author)
        return Response(self.get_serializer(event).data, 202)


class ForecastSerializer(serializers.Serializer[Any]):
    rule = serializers.CharField()
    recipient = serializers.CharField(allow_null=True)
    channel = serializers.CharField()
    address = serializers.CharField()
    config = serializers.CharField()
    due_at = serializers.DateTimeField()
    status = serializers.CharField(help_text="`pending` if it would be sent, or its last status.")
    reason = serializers.CharField()
    detail = serializers.CharField()
    content = serializers.DictField(allow_null=True)


class PreviewSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    reason = serializers.CharField()
    rules = serializers.ListField(child=serializers.CharField())
    decisions = event_serializers.DecisionSerializer(many=True)
    delivery_count = serializers.IntegerField()
    deliveries = ForecastSerializer(many=True, help_text=f"At most the first {MAX_SHOWN}.")
    skipped_count = serializers.IntegerField()
    skipped_recipients = SkipSerializer(many=True, help_text=f"At most the first {MAX_SHOWN}.")
    unchecked_count = serializers.IntegerField(
        help_text="The people of a very large topic who are not in the other counts."
    )


class ProcessingView(TenantView):
    required_rights = {"preview": Right.READ, "process": RIGHT_TO_PROCESS}

    @extend_schema(request=EventSerializer, responses=PreviewSerializer)
    def preview(self, request: Request, slug: str) -> Response:
        """Show what this event would send, to whom and why. Nothing is stored or sent."""
        return Response(preview(self.tenant.id, self.validate_body(EventSerializer)))

    @extend_schema(request=None, responses=EventDetailSerializer)
    def process(self, request: Request, slug: str, id: UUID) -> Response:
        """Route the event now, unless it is already routed. It is safe to repeat this request."""
        self.validate_body(Strict)
        return Response(process_event(self.tenant.id, id))
