"""The entrance for a source's webhooks."""

from datetime import timedelta
from functools import lru_cache
from hashlib import sha256

from django.db.models import Q
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.intake.accept import Once
from notifications.intake.ingest import SignedView
from notifications.intake.serializers import AcceptedSerializer
from notifications.intake.signatures import SCHEMES
from notifications.models import Source
from tenants.api.bodies import read_json
from tenants.api.problems import Problem
from tenants.api.views import admit
from tenants.profile import CACHED_TENANTS

# A producer's Idempotency-Key must be printable, so none can start with this.
MARK = "\x1f"
# Stripe retries for three days, and Standard Webhooks suggests a little longer.
REMEMBERED = timedelta(days=7)


def still_redeliverable() -> Q:
    """The idempotency keys that pruning must spare."""
    return Q(key__startswith=MARK, created_at__gt=timezone.now() - REMEMBERED)


def _once(source: Source, webhook_id: str) -> Once:
    """With no fingerprint: a redelivery's body may differ, as Stripe's pending_webhooks does."""
    return Once(f"{MARK}{source.key}:{sha256(webhook_id.encode()).hexdigest()}", "")


@lru_cache(CACHED_TENANTS)
def _sources_of(tenant_id: int, version: int) -> dict[str, Source]:
    return {source.key: source for source in Source.objects.filter(tenant_id=tenant_id)}


class SourceIngestView(SignedView):
    @extend_schema(
        operation_id="webhooks_source_ingest",
        request=OpenApiTypes.ANY,
        responses={202: AcceptedSerializer},
    )
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Accept a webhook, signed as its source signs. A redelivery gets the first answer."""
        tenant, body = self.receive(request, slug)
        source = _sources_of(tenant.id, tenant.version).get(key)
        if source is None:
            raise NotFound
        scheme, headers = SCHEMES[source.kind], request.headers
        if not any(scheme.verify(headers, body, secret) for secret in source.secrets()):
            detail = (
                f"{scheme.header} is not a signature of this request under the source's secret."
            )
            raise Problem(401, "bad_signature", detail)
        admit(tenant)
        data, text = read_json(scheme.json_in(body))
        event_type, webhook_id = scheme.identify(headers, data)
        named = {"type": event_type, "source": source.key}
        return self.store(tenant, named, text, _once(source, webhook_id))
