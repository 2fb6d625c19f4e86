"""A tenant's templates as plain values, cached."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F

from notifications.models import Template, TemplateVersion
from tenants.profile import CACHED_TENANTS

# As a template's layout: not even the default one.
NO_LAYOUT = "none"


@dataclass(frozen=True, slots=True)
class Version:
    default_locale: str
    content: dict[str, dict[str, Any]]
    layout: str | None = None

    def for_channel(self, locale: str, channel: str) -> tuple[str, dict[str, Any]]:
        """The parts in `pt-BR`, else `pt`, else the default; the channel's own come first."""
        while locale and locale not in self.content:
            locale = locale.rpartition("-")[0]
        locale = locale or self.default_locale
        parts = self.content[locale]
        return locale, parts | parts[channel] if channel in parts else parts


@lru_cache(2048)
def version(version_id: str) -> Version:
    versions: Any = TemplateVersion.objects.values_list("default_locale", "content", "layout")
    return Version(*versions.get(pk=version_id))


def named(tenant_id: int | None, key: str) -> Template | None:
    """The tenant's own, else the one it is granted."""
    own_first = F("tenant_id").asc(nulls_last=True)
    return Template.serving(tenant_id).filter(key=key).order_by(own_first).first()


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
        if not row.layout or row.layout == NO_LAYOUT:
            continue
        layout = by_key.get(row.layout)
        if not layout and row.tenant_id is None:
            # Granting a template grants its layout.
            shared = shared or {t.key: t for t in Template.serving(None).defer("content")}
            layout = shared.get(row.layout)
        if layout:
            pins[key]["layout_id"] = str(layout.version_id)
    return pins
