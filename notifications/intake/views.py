"""The REST entrances."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.intake import serializers
from notifications.intake.accept import Once, accept
from notifications.routing.steps import check_references
from notifications.states import Entrance
from tenants.access import Right
from tenants.api.bodies import read_body, read_json
from tenants.api.views import TenantView

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="A repeat of a request with the same key gets the first answer.",
)


def entrance(request: Any, response: Any = serializers.AcceptedSerializer) -> Any:
    return extend_schema(request=request, responses={202: response}, parameters=[IDEMPOTENCY_KEY])


class IntakeView(TenantView):
    needs = dict.fromkeys(("create", "batch", "send"), Right.SEND)

    def take(self, entrance: str, schema: Any, events_in: Callable[[Any], list[Any]]) -> list[UUID]:
        body = read_body(self.request._request, settings.TIDINGS_MAX_REQUEST_BYTES)
        once = Once.of(self.request.META.get("HTTP_IDEMPOTENCY_KEY"), self.action.encode(), body)
        reader = serializers.reader(schema, self.profile.phone_region)
        given = read_json(body)[0]
        return accept(
            self.tenant.id, entrance, lambda: events_in(reader.run_validation(given)), once
        )


class EventIntake(IntakeView):
    @entrance(serializers.EventSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Accept one event. After the 202 it is never lost."""
        (event_id,) = self.take(Entrance.EVENT, serializers.EventSerializer, lambda event: [event])
        return Response({"id": event_id}, 202)


class BatchView(IntakeView):
    @entrance(serializers.BatchSerializer, serializers.AcceptedBatchSerializer)
    def batch(self, request: Request, slug: str) -> Response:
        """Accept many events: all of them, or none."""
        ids = self.take(Entrance.EVENT, serializers.BatchSerializer, lambda batch: batch["events"])
        return Response({"events": [{"id": event_id} for event_id in ids]}, 202)


class SendView(IntakeView):
    @entrance(serializers.SendSerializer)
    def send(self, request: Request, slug: str) -> Response:
        """Send one message on one channel, with no rule."""
        (event_id,) = self.take(Entrance.SEND, serializers.SendSerializer, self._checked)
        return Response({"id": event_id}, 202)

    def _checked(self, send: dict[str, Any]) -> list[Any]:
        check_references(send, self.tenant.id, self.tenant.version)
        return [send]
