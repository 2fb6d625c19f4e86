"""Signed webhooks that become events, and the sources that send them."""

from typing import Any

from django.conf import settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from notifications.api.intake import IDEMPOTENCY_KEY
from notifications.intake.accept import Idempotency, accept
from notifications.intake.serializers import AcceptedSerializer, EventSerializer
from notifications.intake.signatures import DEFAULT_EVENT_TYPE, SCHEMES, has_valid_signature
from notifications.intake.source_webhooks import idempotency_of, sources_of
from notifications.intake.sources import SourceSerializer
from notifications.models.sources import Source
from notifications.states import Entrance
from tenants.access import TenantRef, find_tenant
from tenants.api.bodies import parse_json_body, read_body
from tenants.api.problems import Problem
from tenants.api.serializers import cached_serializer
from tenants.api.views import ConfigurationView, admit_request
from tenants.profile import profile_of


def _header(name: str, description: str, **options: Any) -> OpenApiParameter:
    return OpenApiParameter(name, location="header", description=description, **options)


class SignedView(APIView):
    """An endpoint that authenticates its caller by the signature of the body."""

    authentication_classes = ()
    permission_classes = ()

    def receive(self, request: Request, slug: str) -> tuple[TenantRef, bytes]:
        tenant = find_tenant(slug)
        if tenant is None:
            raise NotFound
        return tenant, read_body(request._request, settings.TIDINGS_MAX_EVENT_BYTES)

    def store(
        self, tenant: TenantRef, fields: dict[str, str], data: str, idempotency: Idempotency | None
    ) -> Response:
        event = cached_serializer(EventSerializer, "").run_validation(fields) | {"raw": data}
        (event_id,) = accept(tenant, Entrance.INGEST, lambda: [event], idempotency)
        return Response({"id": event_id}, 202)


class IngestView(SignedView):
    @extend_schema(
        request=OpenApiTypes.ANY,
        responses={202: AcceptedSerializer},
        parameters=[
            _header("X-Webhook-Signature", "Hex HMAC-SHA256 of the raw body.", required=True),
            _header("X-Event-Type", f"The event's type; `{DEFAULT_EVENT_TYPE}` if absent."),
            _header("X-Event-Source", "The event's source."),
            IDEMPOTENCY_KEY,
        ],
    )
    def post(self, request: Request, slug: str) -> Response:
        """Accept any JSON body, signed with the tenant's ingest secret, as an event's data."""
        tenant, body = self.receive(request, slug)
        secrets = profile_of(tenant.id, tenant.version).ingest_secrets()
        signature = request.META.get("HTTP_X_WEBHOOK_SIGNATURE", "")
        if not any(has_valid_signature(body, signature, secret) for secret in secrets):
            detail = "X-Webhook-Signature is not the body's hex HMAC-SHA256 under the secret."
            raise Problem(401, "bad_signature", detail)
        admit_request(tenant)
        fields = {
            "type": request.META.get("HTTP_X_EVENT_TYPE") or DEFAULT_EVENT_TYPE,
            "source": request.META.get("HTTP_X_EVENT_SOURCE", ""),
        }
        key = request.META.get("HTTP_IDEMPOTENCY_KEY")
        idempotency = Idempotency.of(key, repr(fields).encode(), body)
        return self.store(tenant, fields, parse_json_body(body)[1], idempotency)


class SourceIngestView(SignedView):
    @extend_schema(
        operation_id="webhooks_source_ingest",
        request=OpenApiTypes.ANY,
        responses={202: AcceptedSerializer},
    )
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Accept a webhook that this source signed. A redelivery gets the first response again."""
        tenant, body = self.receive(request, slug)
        source = sources_of(tenant.id, tenant.version).get(key)
        if source is None:
            raise NotFound
        scheme, headers = SCHEMES[source.kind], request.headers
        try:
            scheme.check(headers, body, source.secrets())
        except Problem as error:
            source.record_refusal(str(error.detail))
            raise
        admit_request(tenant)
        source.record_call()
        data, text = parse_json_body(scheme.extract_json(body))
        event_type, webhook_id = scheme.identify(headers, data)
        fields = {"type": event_type, "source": source.key}
        return self.store(tenant, fields, text, idempotency_of(source, webhook_id))


class SourcesView(ConfigurationView):
    """Services, such as GitHub, whose signed webhooks become events."""

    queryset = Source.objects.select_related("tenant")
    serializer_class = SourceSerializer
