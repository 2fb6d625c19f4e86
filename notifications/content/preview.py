"""A stored or draft template, rendered on sample data. Nothing is stored or sent."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings

from notifications.content import catalogue
from notifications.content.catalogue import NO_LAYOUT, Version
from notifications.content.render import render
from notifications.recipients.people import Person
from tenants.profile import Profile

# The operator's shared templates belong to no tenant.
SAMPLE_TENANT = {"slug": "example", "name": "Example", "locale": "en", "branding": {}}


def preview(
    profile: Profile | None, template: Version, sample: Mapping[str, Any], *, shared: bool = False
) -> dict[str, str]:
    """`sample` is SampleSerializer's validated data. Raises LiquidError as a delivery would.

    `shared` says that the template is the operator's, and so brings its layout with it.
    """
    context, channel = _context(profile, sample), sample.get("channel", "email")
    layout = _layout(profile.id if profile else None, template.layout, shared)
    content = render(template, layout, channel, context, sample.get("required", False))
    return {**content, "locale": template.for_channel(context["locale"], channel)[0]}


def _layout(tenant_id: int | None, key: str | None, shared: bool) -> Version | None:
    if not key or key == NO_LAYOUT:
        return None
    layout = catalogue.named(tenant_id, key) or (catalogue.named(None, key) if shared else None)
    return catalogue.version(str(layout.version_id)) if layout else None


def _context(profile: Profile | None, sample: Mapping[str, Any]) -> dict[str, Any]:
    tenant = profile.for_liquid() if profile else SAMPLE_TENANT
    said = sample.get("recipient", {})
    recipient = Person.of(None, None, said).fields
    event = {
        "id": str(UUID(int=0)),
        "type": sample.get("type", "sample"),
        "source": sample.get("source", ""),
        "created_at": datetime.now(UTC).isoformat(),
    }
    context = {
        "data": sample.get("data", {}),
        "event": event,
        "tenant": tenant,
        "recipient": recipient,
        "locale": sample.get("locale") or recipient["locale"] or tenant["locale"],
        "timezone": recipient["timezone"] or (profile.timezone if profile else "UTC"),
        "unsubscribe_url": f"{settings.TIDINGS_PUBLIC_URL}/preferences/sample",
    }
    if digested := sample.get("events"):
        context["events"] = [{**event, "data": data} for data in digested]
        context["digest"] = {"count": len(digested), "more": 0}
    return context
