"""What a person wants to hear, by channel, category and rule, over the tenant's defaults."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from notifications.models import Preferences, Recipient
from notifications.recipients.links import Link
from notifications.sql import dialect
from tenants.profile import CACHED_TENANTS

# Stands for the rule of a direct send that has no category. No rule can have this key.
DIRECT = "(direct)"


def scope_of(category: str, rule: str) -> tuple[str, str]:
    return ("categories", category) if category else ("rules", rule or DIRECT)


def refusal(
    own: Mapping[str, Any], defaults: Mapping[str, Any], channel: str, category: str, rule: str
) -> tuple[str, str] | None:
    """A person's no, at any level, is final. Their yes stands above a default at its own level."""
    kind, name = scope_of(category, rule)
    what = f"{channel} about {name}"
    own_channel = own.get("channels", {}).get(channel)
    own_scope = own.get(kind, {}).get(name, {}).get(channel)
    # An unsubscribe from a rule holds even if the rule is later given a category.
    if own_scope is None and category:
        own_scope = own.get("rules", {}).get(rule, {}).get(channel)
    if own_channel is False:
        return "opted_out", f"The recipient has turned off {channel}."
    if own_scope is not None:
        return None if own_scope else ("opted_out", f"The recipient has turned off {what}.")
    default_scope = defaults.get(kind, {}).get(name, {}).get(channel)
    if default_scope is False:
        return "off_by_default", f"The recipient has not turned on {what}."
    if not (own_channel or default_scope) and defaults.get("channels", {}).get(channel) is False:
        return "off_by_default", f"The recipient has not turned on {channel}."
    return None


def merged(choices: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """As a JSON merge patch: null takes a choice back."""
    result = dict(choices)
    for name, change in changes.items():
        result[name] = (
            merged(result.get(name, {}), change) if isinstance(change, Mapping) else change
        )
    return {name: value for name, value in result.items() if value not in (None, {})}


@lru_cache(CACHED_TENANTS)
def defaults_of(tenant_id: int, version: int) -> dict[str, Any]:
    return stored(Link(tenant_id)) or {}


def _holder(link: Link) -> QuerySet[Any]:
    if link.recipient:
        return Recipient.objects.filter(tenant_id=link.tenant_id, key=link.recipient)
    return Preferences.objects.filter(tenant_id=link.tenant_id, address=link.address.lower())


def stored(link: Link) -> dict[str, Any] | None:
    """None if the link's recipient is gone."""
    choices: dict[str, Any] | None = _holder(link).values_list("preferences", flat=True).first()
    return choices if link.recipient else choices or {}


def change(link: Link, changes: Mapping[str, Any]) -> dict[str, Any]:
    with dialect.writing():
        if not link.recipient:
            Preferences.objects.get_or_create(
                tenant_id=link.tenant_id, address=link.address.lower()
            )
        before = _holder(link).select_for_update().values_list("preferences", flat=True).first()
        choices = merged(before or {}, changes)
        _holder(link).update(preferences=choices)
    return choices
