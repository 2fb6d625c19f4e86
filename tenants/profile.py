"""A tenant's own settings as plain values, cached under its version."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from tenants import rotation
from tenants.models import Tenant

# Every cache that is keyed by (tenant id, version) holds this many; old versions age out.
CACHED_TENANTS = 4096


@dataclass(frozen=True, slots=True)
class Profile:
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
        """Those that are accepted now."""
        return rotation.accepted(
            self.ingest_secret, self.previous_ingest_secret, self.previous_ingest_secret_until
        )

    def for_liquid(self) -> dict[str, Any]:
        return {
            "slug": self.slug,
            "name": self.name,
            "locale": self.locale,
            "branding": self.branding,
        }


@lru_cache(CACHED_TENANTS)
def profile_of(tenant_id: int, version: int) -> Profile:
    return Profile(*Tenant.objects.values_list(*Profile.__slots__).get(pk=tenant_id))
