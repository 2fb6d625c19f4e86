"""Routes a stored event on request, without waiting for a worker."""

from typing import Any
from uuid import UUID

from rest_framework.generics import get_object_or_404

from notifications.intake.event_serializers import EventDetailSerializer
from notifications.models import Event
from notifications.routing.router import route_one
from notifications.states import EventStatus
from tenants.access import Right

# Routing changes data and its response shows recipients, so send-only keys and viewers are denied.
RIGHT_TO_PROCESS = Right.EDIT


def process_event(tenant_id: int, event_id: UUID | str) -> Any:
    """Routes the event unless it is already routed. Returns the same JSON as a GET of it."""
    event = get_object_or_404(Event.objects.filter(tenant_id=tenant_id), pk=event_id)
    if event.status == EventStatus.RECEIVED:
        route_one(event.pk)
        event.refresh_from_db()
    return EventDetailSerializer(event).data
