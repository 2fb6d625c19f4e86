"""Routing on demand: as a preview, or for a stored event now."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.intake.history import DecisionSerializer, EventDetailSerializer
from notifications.intake.serializers import EventSerializer
from notifications.models import Event
from notifications.routing.preview import MOST_SHOWN, preview
from notifications.routing.router import route_one
from notifications.states import EventStatus
from tenants.access import Right
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

# It acts, and its answer shows recipients: neither a send-only key nor a viewer may.
RIGHT_TO_PROCESS = Right.EDIT


def process(tenant_id: int, event_id: UUID | str) -> Any:
    """Route the tenant's event unless that is done; answer it as reading it does."""
    event = get_object_or_404(Event.objects.filter(tenant_id=tenant_id), pk=event_id)
    if event.status == EventStatus.RECEIVED:
        route_one(event.pk)
        event.refresh_from_db()
    return EventDetailSerializer(event).data


class ForecastSerializer(serializers.Serializer[Any]):
    rule = serializers.CharField()
    recipient = serializers.CharField(allow_null=True)
    channel = serializers.CharField()
    address = serializers.CharField()
    config = serializers.CharField()
    due_at = serializers.DateTimeField()
    status = serializers.CharField(help_text="`pending` if it would go, else how it would end.")
    reason = serializers.CharField()
    detail = serializers.CharField()
    content = serializers.DictField(allow_null=True)


class PreviewSerializer(serializers.Serializer[Any]):
    status = serializers.CharField()
    reason = serializers.CharField()
    rules = serializers.ListField(child=serializers.CharField())
    decisions = DecisionSerializer(many=True)
    delivery_count = serializers.IntegerField()
    deliveries = ForecastSerializer(many=True, help_text=f"At most the first {MOST_SHOWN}.")


class ProcessingView(TenantView):
    needs = {"preview": Right.READ, "process": RIGHT_TO_PROCESS}

    @extend_schema(request=EventSerializer, responses=PreviewSerializer)
    def preview(self, request: Request, slug: str) -> Response:
        """What this event would send, to whom and why. Stores nothing."""
        return Response(preview(self.tenant.id, self.read(EventSerializer)))

    @extend_schema(request=None, responses=EventDetailSerializer)
    def process(self, request: Request, slug: str, id: UUID) -> Response:
        """Route the event now if it is not yet routed. A repeat notifies nobody twice."""
        self.read(Strict)
        return Response(process(self.tenant.id, id))


preview_view = ProcessingView.as_view({"post": "preview"})
process_view = ProcessingView.as_view({"post": "process"})
