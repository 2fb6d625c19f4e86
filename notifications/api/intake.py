"""The endpoints that accept new events: one event, a batch, or a direct send."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.conf import settings
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.intake import serializers
from notifications.intake.accept import Idempotency, MistakenIdError, accept
from notifications.routing.step_serializers import check_references
from notifications.states import Entrance
from tenants.access import Right
from tenants.api.bodies import parse_json_body, read_body
from tenants.api.serializers import cached_serializer
from tenants.api.views import TenantView

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description="A repeated request with the same key gets the first response again.",
)


def _intake_schema(request: Any, response: Any = serializers.AcceptedSerializer) -> Any:
    return extend_schema(request=request, responses={202: response}, parameters=[IDEMPOTENCY_KEY])


class IntakeView(TenantView):
    required_rights = dict.fromkeys(("create", "batch", "send"), Right.SEND)

    def _accept(self, entrance: str, schema: Any, events_in: Callable[[Any], Any]) -> list[UUID]:
        body = read_body(self.request._request, settings.TIDINGS_MAX_REQUEST_BYTES)
        key = self.request.META.get("HTTP_IDEMPOTENCY_KEY")
        idempotency = Idempotency.of(key, self.action.encode(), body)
        validate = cached_serializer(schema, self.profile.phone_region).run_validation
        data = parse_json_body(body)[0]
        return accept(self.tenant, entrance, lambda: events_in(validate(data)), idempotency)

    @_intake_schema(serializers.EventSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Accept one event. Once the response is 202, the event is stored and is never lost."""
        (event_id,) = self._accept(Entrance.EVENT, serializers.EventSerializer, lambda one: [one])
        return Response({"id": event_id}, 202)

    @_intake_schema(serializers.BatchSerializer, serializers.AcceptedBatchSerializer)
    def batch(self, request: Request, slug: str) -> Response:
        """Accept many events in one transaction: either all of them, or none."""
        try:
            ids = self._accept(Entrance.EVENT, serializers.BatchSerializer, itemgetter("events"))
        except MistakenIdError as error:
            raise ValidationError({"events": error.by_event}) from None
        return Response({"events": [{"id": event_id} for event_id in ids]}, 202)

    @_intake_schema(serializers.SendSerializer)
    def send(self, request: Request, slug: str) -> Response:
        """Send one message on one channel, without a rule."""
        (event_id,) = self._accept(Entrance.SEND, serializers.SendSerializer, self._check_send)
        return Response({"id": event_id}, 202)

    def _check_send(self, send: dict[str, Any]) -> list[Any]:
        check_references(send, self.tenant.id, self.tenant.version, send.get("source", ""))
        return [send]
