"""Renders a stored or draft template on sample data. Nothing is stored or sent."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings

from notifications.content.catalogue import NO_LAYOUT, VersionContent, find_template, load_version
from notifications.content.context import EventContext
from notifications.content.render import render
from notifications.recipients.people import Person
from notifications.sql.events import EventRow
from notifications.states import Entrance
from tenants import jsontext
from tenants.models import Tenant
from tenants.profile import TenantProfile

DIGEST_SIZE = 3


def preview(
    profile: TenantProfile | None,
    template: VersionContent,
    variables: Mapping[str, Any],
    channel: str,
    *,
    required: bool = False,
    shared: bool = False,
) -> dict[str, Any]:
    """Raises LiquidError as a delivery would.

    `shared` says that the template is the operator's, and so may use the operator's layouts.
    """
    layout = _find_layout(profile.id if profile else None, template.layout, shared)
    content = render(template, layout, channel, variables, required)
    return {**content, "locale": template.for_channel(variables["locale"], channel)[0]}


def sample_variables(
    profile: TenantProfile | None,
    sample: Mapping[str, Any],
    locale: str = "",
    real_events: Sequence[EventRow] = (),
    *,
    digest: bool = False,
) -> dict[str, Any]:
    """`sample` is SampleSerializer's validated data. `real_events` replace its own events.

    With `digest`, a sample that lists no events repeats its one event.
    """
    profile = profile or _sample_profile()
    kind, source, now = sample.get("type", "sample"), sample.get("source", ""), datetime.now(UTC)

    def event_with(data: Any) -> EventContext:
        text = jsontext.dumps(data)
        row = EventRow(UUID(int=0), profile.id, Entrance.EVENT, kind, source, text, "{}", 0, now)
        return EventContext(row, profile)

    if real_events:
        events = [EventContext(row, profile) for row in real_events]
        first, listed = events[0], events if digest else []
    else:
        listed = [event_with(data) for data in sample.get("events") or ()]
        # As in a real digest, `data` is the first event's.
        first = listed[0] if listed and "data" not in sample else event_with(sample.get("data", {}))
        listed = listed or ([first] * DIGEST_SIZE if digest else [])
    recipient = Person.of(None, None, sample.get("recipient", {})).fields
    link = f"{settings.TIDINGS_PUBLIC_URL}/preferences/sample"
    variables = first.variables(recipient, link, listed, len(listed))
    return variables | {"locale": locale or variables["locale"]}


def _find_layout(tenant_id: int | None, key: str | None, shared: bool) -> VersionContent | None:
    if not key or key == NO_LAYOUT:
        return None
    layout = find_template(tenant_id, key) or (find_template(None, key) if shared else None)
    return load_version(str(layout.version_id)) if layout else None


def _sample_profile() -> TenantProfile:
    """The operator's shared templates belong to no tenant."""
    tenant = Tenant(slug="example", name="Example")
    return TenantProfile(*(getattr(tenant, name) for name in TenantProfile.__slots__))
