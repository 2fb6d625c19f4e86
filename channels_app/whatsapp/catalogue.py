"""A tenant's WhatsApp templates and their approvals, cached under its version."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F, Q

from channels_app.models import WhatsAppApproval, WhatsAppTemplate
from channels_app.whatsapp.wording import Wording
from tenants.profile import CACHED_TENANTS


@dataclass(frozen=True, slots=True)
class Approval:
    account: str
    status: str
    reason: str
    name: str
    provider_id: str
    wording: Wording


@dataclass(frozen=True, slots=True)
class Entry:
    default_locale: str
    content: dict[str, dict[str, Any]]
    # By config id and language.
    approvals: dict[tuple[int, str], Approval]


def templates_serving(tenant_id: int) -> dict[str, WhatsAppTemplate]:
    # The tenant's own come last, and so replace shared ones of the same key.
    rows = WhatsAppTemplate.serving(tenant_id).order_by(F("tenant_id").asc(nulls_first=True))
    return {row.key: row for row in rows}


@lru_cache(CACHED_TENANTS)
def catalogue_of(tenant_id: int, version: int) -> dict[str, Entry]:
    rows = templates_serving(tenant_id)
    by_id = {row.pk: Entry(row.default_locale, row.content, {}) for row in rows.values()}
    approvals = WhatsAppApproval.objects.filter(
        Q(config__tenant=tenant_id) | Q(config__tenant=None), template__in=list(by_id)
    )
    found = approvals.values_list("template", "config", "language", *Approval.__slots__)
    for template_id, config_id, language, *fields in found:
        by_id[template_id].approvals[config_id, language] = Approval(*fields)
    return {key: by_id[row.pk] for key, row in rows.items()}
