"""A tenant's templates as plain values, cached."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F

from notifications.models import Template, TemplateVersion
from tenants.profile import CACHED_TENANTS


@dataclass(frozen=True, slots=True)
class Version:
    default_locale: str
    content: dict[str, dict[str, Any]]

    def for_locale(self, locale: str) -> tuple[str, dict[str, Any]]:
        """`pt-BR`, else `pt`, else the default."""
        while locale and locale not in self.content:
            locale = locale.rpartition("-")[0]
        locale = locale or self.default_locale
        return locale, self.content[locale]


@lru_cache(2048)
def version(version_id: str) -> Version:
    versions = TemplateVersion.objects.values_list("default_locale", "content")
    return Version(*versions.get(pk=version_id))


@lru_cache(CACHED_TENANTS)
def pins_of(tenant_id: int, tenant_version: int) -> dict[str, dict[str, Any]]:
    """For each template's key, what a delivery keeps in order to render it as it is now."""
    # The tenant's own come last, and so replace shared ones of the same key.
    templates = Template.serving(tenant_id).order_by(F("tenant_id").asc(nulls_first=True))
    by_key = {row.key: row for row in templates.defer("content")}
    shared = None
    pins = {}
    for key, row in by_key.items():
        pins[key] = {"version": row.version, "version_id": str(row.version_id)}
        layout = by_key.get(row.layout or "")
        if row.layout and not layout and row.tenant_id is None:
            # Granting a template grants its layout.
            shared = shared or {t.key: t for t in Template.serving(None).defer("content")}
            layout = shared.get(row.layout)
        if layout:
            pins[key]["layout_id"] = str(layout.version_id)
    return pins
