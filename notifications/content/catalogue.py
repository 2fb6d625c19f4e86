"""Looks up a tenant's templates and their versions, and caches them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F

from notifications.content.locales import best_locale
from notifications.models import Template, TemplateVersion
from tenants.profile import MAX_CACHED_TENANTS

# A template with this as its `layout` gets no layout, not even the default one.
NO_LAYOUT = "none"
LARGE_FIELDS = ("content", "sample")


@dataclass(frozen=True, slots=True)
class VersionContent:
    default_locale: str
    content: dict[str, dict[str, Any]]
    layout: str | None = None

    def for_channel(self, locale: str, channel: str) -> tuple[str, dict[str, Any]]:
        """The best locale for this reader, and the channel's parts in it."""
        if locale not in self.content:
            locale = best_locale(locale, tuple(self.content), self.default_locale)
        parts = self.content[locale]
        return locale, parts | parts[channel] if channel in parts else parts


@lru_cache(2048)
def load_version(version_id: str) -> VersionContent:
    versions: Any = TemplateVersion.objects.values_list("default_locale", "content", "layout")
    return VersionContent(*versions.get(pk=version_id))


def find_template(tenant_id: int | None, key: str) -> Template | None:
    """The tenant's own template with this key, else a shared one that is granted to it."""
    own_first = F("tenant_id").asc(nulls_last=True)
    return Template.available_to(tenant_id).filter(key=key).order_by(own_first).first()


@lru_cache(MAX_CACHED_TENANTS)
def template_pins(tenant_id: int, tenant_version: int) -> dict[str, dict[str, Any]]:
    """The current version and layout of each template, by key. A delivery stores this pin."""
    # The tenant's own templates come last, and so replace shared ones with the same key.
    templates = Template.available_to(tenant_id).order_by(F("tenant_id").asc(nulls_first=True))
    by_key = {row.key: row for row in templates.defer(*LARGE_FIELDS)}
    shared = None
    pins = {}
    for key, row in by_key.items():
        pins[key] = {"version": row.version, "version_id": str(row.version_id)}
        if not row.layout or row.layout == NO_LAYOUT:
            continue
        layout = by_key.get(row.layout)
        if not layout and row.tenant_id is None:
            # Granting a template grants its layout.
            shared = shared or {t.key: t for t in Template.available_to(None).defer(*LARGE_FIELDS)}
            layout = shared.get(row.layout)
        if layout:
            pins[key]["layout_id"] = str(layout.version_id)
    return pins
