"""The signed ingest: any JSON body, from a sender that knows the tenant's ingest secret."""

from typing import Any

from django.conf import settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from notifications.intake import serializers
from notifications.intake.accept import Once, accept
from notifications.intake.signatures import DEFAULT_TYPE, is_signed
from notifications.intake.views import IDEMPOTENCY_KEY
from notifications.states import Entrance
from tenants.access import TenantRef, find_tenant
from tenants.api.bodies import read_body, read_json
from tenants.api.problems import Problem
from tenants.api.views import admit
from tenants.profile import profile_of


def header(name: str, description: str, **options: Any) -> OpenApiParameter:
    return OpenApiParameter(name, location="header", description=description, **options)


class SignedView(APIView):
    """An entrance whose caller is known by the signature of the body."""

    authentication_classes = ()
    permission_classes = ()

    def receive(self, request: Request, slug: str) -> tuple[TenantRef, bytes]:
        tenant = find_tenant(slug)
        if tenant is None:
            raise NotFound
        return tenant, read_body(request._request, settings.TIDINGS_MAX_EVENT_BYTES)

    def store(
        self, tenant: TenantRef, named: dict[str, str], data: str, once: Once | None
    ) -> Response:
        event = serializers.reader(serializers.EventSerializer, "").run_validation(named)
        (event_id,) = accept(tenant.id, Entrance.INGEST, lambda: [event | {"raw": data}], once)
        return Response({"id": event_id}, 202)


class IngestView(SignedView):
    @extend_schema(
        request=OpenApiTypes.ANY,
        responses={202: serializers.AcceptedSerializer},
        parameters=[
            header("X-Webhook-Signature", "Hex HMAC-SHA256 of the raw body.", required=True),
            header("X-Event-Type", f"The event's type; `{DEFAULT_TYPE}` if absent."),
            header("X-Event-Source", "The event's source."),
            IDEMPOTENCY_KEY,
        ],
    )
    def post(self, request: Request, slug: str) -> Response:
        """Accept any JSON body, signed with the tenant's ingest secret, as an event's data."""
        tenant, body = self.receive(request, slug)
        secrets = profile_of(tenant.id, tenant.version).ingest_secrets()
        signature = request.META.get("HTTP_X_WEBHOOK_SIGNATURE", "")
        if not any(is_signed(body, signature, secret) for secret in secrets):
            detail = "X-Webhook-Signature is not the body's hex HMAC-SHA256 under the secret."
            raise Problem(401, "bad_signature", detail)
        admit(tenant)
        named = {
            "type": request.META.get("HTTP_X_EVENT_TYPE") or DEFAULT_TYPE,
            "source": request.META.get("HTTP_X_EVENT_SOURCE", ""),
        }
        once = Once.of(request.META.get("HTTP_IDEMPOTENCY_KEY"), repr(named).encode(), body)
        return self.store(tenant, named, read_json(body)[1], once)
