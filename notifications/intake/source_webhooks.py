"""Idempotency keys and cached source lookup, for webhooks from GitHub, Stripe and others."""

from datetime import timedelta
from functools import lru_cache
from hashlib import sha256

from django.db.models import Q
from django.utils import timezone

from notifications.intake.accept import Idempotency
from notifications.models import Source
from tenants.profile import MAX_CACHED_TENANTS

# A producer's Idempotency-Key must be printable, so none can start with this.
INTERNAL_KEY_PREFIX = "\x1f"
# Stripe retries for three days, and Standard Webhooks suggests a little longer.
KEY_LIFETIME = timedelta(days=7)


def redeliverable_keys() -> Q:
    """Matches the idempotency keys that must be kept, because the sender may still redeliver."""
    return Q(key__startswith=INTERNAL_KEY_PREFIX, created_at__gt=timezone.now() - KEY_LIFETIME)


def idempotency_of(source: Source, webhook_id: str) -> Idempotency:
    """The fingerprint is empty: a redelivery's body may differ (Stripe's `pending_webhooks`)."""
    digest = sha256(webhook_id.encode()).hexdigest()
    return Idempotency(f"{INTERNAL_KEY_PREFIX}{source.key}:{digest}", "")


@lru_cache(MAX_CACHED_TENANTS)
def sources_of(tenant_id: int, version: int) -> dict[str, Source]:
    return {source.key: source for source in Source.objects.filter(tenant_id=tenant_id)}
