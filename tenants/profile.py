"""A tenant's settings as plain values, cached by the tenant's id and version."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from tenants import secret_rotation
from tenants.models import Tenant

# The size of every LRU cache whose key is (tenant id, version). Old versions are evicted.
MAX_CACHED_TENANTS = 4096


@dataclass(frozen=True, slots=True)
class TenantProfile:
    id: int
    slug: str
    name: str
    locale: str
    timezone: str
    phone_region: str
    branding: dict[str, Any]
    test_mode: bool
    test_allow: list[str]
    allowed_origins: list[str]
    rate_limit: dict[str, int] | None
    daily_caps: dict[str, int]
    ingest_secret: str
    previous_ingest_secret: str
    previous_ingest_secret_until: datetime | None

    def ingest_secrets(self) -> list[str]:
        """The ingest secrets that are accepted now."""
        return secret_rotation.accepted_secrets(
            self.ingest_secret, self.previous_ingest_secret, self.previous_ingest_secret_until
        )

    def for_liquid(self) -> dict[str, Any]:
        return {
            "slug": self.slug,
            "name": self.name,
            "locale": self.locale,
            "branding": self.branding,
        }


@lru_cache(MAX_CACHED_TENANTS)
def profile_of(tenant_id: int, version: int) -> TenantProfile:
    return TenantProfile(*Tenant.objects.values_list(*TenantProfile.__slots__).get(pk=tenant_id))
