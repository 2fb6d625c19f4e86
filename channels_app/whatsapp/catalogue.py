"""A tenant's WhatsApp templates and their approvals, cached until the tenant's version changes."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F, Q

from channels_app.models import WhatsAppApproval, WhatsAppTemplate
from channels_app.whatsapp.wording import Wording
from tenants.profile import MAX_CACHED_TENANTS


@dataclass(frozen=True, slots=True)
class CachedApproval:
    account: str
    status: str
    reason: str
    name: str
    provider_id: str
    wording: Wording
    category: str = ""


@dataclass(frozen=True, slots=True)
class CachedTemplate:
    category: str
    default_locale: str
    content: dict[str, dict[str, Any]]
    # By config id and language.
    approvals: dict[tuple[int, str], CachedApproval]


def available_templates(tenant_id: int) -> dict[str, WhatsAppTemplate]:
    # The tenant's own templates come last, so they replace shared ones with the same key.
    rows = WhatsAppTemplate.available_to(tenant_id).order_by(F("tenant_id").asc(nulls_first=True))
    return {row.key: row for row in rows}


@lru_cache(MAX_CACHED_TENANTS)
def get_catalogue(tenant_id: int, version: int) -> dict[str, CachedTemplate]:
    rows = available_templates(tenant_id)
    by_id = {
        row.pk: CachedTemplate(row.category, row.default_locale, row.content, {})
        for row in rows.values()
    }
    approvals = WhatsAppApproval.objects.filter(
        Q(config__tenant=tenant_id) | Q(config__tenant=None), template__in=list(by_id)
    )
    columns = ("template", "config", "language", *CachedApproval.__slots__)
    for template_id, config_id, language, *fields in approvals.values_list(*columns):
        by_id[template_id].approvals[config_id, language] = CachedApproval(*fields)
    return {key: by_id[row.pk] for key, row in rows.items()}
