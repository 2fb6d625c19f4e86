"""A recipient's choices by channel, category and rule, which override the tenant's defaults."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet

from notifications.models import Preferences, Recipient
from notifications.sql import dialect
from tenants import writes
from tenants.profile import MAX_CACHED_TENANTS

# Used as the rule key of an optional direct send that has no category. No rule can have this key.
DIRECT_SEND_RULE = "(direct)"

# The keys that lead to one choice, such as ("channels", "sms") or ("categories", "news", "email").
ChoiceKeys = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PreferenceOwner:
    """Whose choices these are: a recipient's, or else an address's, or else the tenant's."""

    tenant_id: int
    recipient: str = ""
    address: str = ""


def scope_of(category: str, rule: str) -> tuple[str, str]:
    return ("categories", category) if category else ("rules", rule or DIRECT_SEND_RULE)


def spellings_of(scopes: Iterable[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, str]]:
    """Maps each scope to its first spelling among `scopes`. Categories compare without case."""
    first: dict[tuple[str, str], tuple[str, str]] = {}
    return {
        (kind, name): first.setdefault(
            (kind, name.casefold() if kind == "categories" else name), (kind, name)
        )
        for kind, name in scopes
    }


def choice_for(choices: Mapping[str, Any], kind: str, name: str, channel: str) -> bool | None:
    """The choice for one scope and channel. If a category's spellings disagree, "off" wins."""
    scopes = choices.get(kind, {})
    if kind == "categories":
        folded = name.casefold()
        matching = [scopes[spelling] for spelling in scopes if spelling.casefold() == folded]
    else:
        matching = [scopes.get(name, {})]
    found = [channels[channel] for channels in matching if channel in channels]
    return all(found) if found else None


def opt_out_reason(
    own: Mapping[str, Any],
    defaults: Mapping[str, Any],
    channel: str,
    category: str,
    rule: str,
    who: str = "The recipient",
) -> tuple[str, str] | None:
    """Returns the reason and detail if preferences block a message, or else None.

    A recipient's "off" always wins. Their "on" overrides a default for the same scope or channel.
    """
    kind, name = scope_of(category, rule)
    subject = f"{channel} about {name}"
    own_channel = own.get("channels", {}).get(channel)
    own_scope = choice_for(own, kind, name, channel)
    # An unsubscribe from a rule applies even if the rule is later given a category.
    if own_scope is None and category:
        own_scope = choice_for(own, "rules", rule, channel)
    if own_channel is False:
        return "opted_out", f"{who} has turned off {channel}."
    if own_scope is not None:
        return None if own_scope else ("opted_out", f"{who} has turned off {subject}.")
    default_scope = choice_for(defaults, kind, name, channel)
    if default_scope is False:
        return "off_by_default", f"The recipient has not turned on {subject}."
    if not (own_channel or default_scope) and defaults.get("channels", {}).get(channel) is False:
        return "off_by_default", f"The recipient has not turned on {channel}."
    return None


def as_changes(values: Mapping[ChoiceKeys, bool | None]) -> dict[str, Any]:
    """Nests the values under their keys, in the shape that `merge_choices` takes."""
    changes: dict[str, Any] = {}
    for (*names, channel), value in values.items():
        target = changes
        for name in names:
            target = target.setdefault(name, {})
        target[channel] = value
    return changes


def merge_choices(choices: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Applies the changes as a JSON merge patch: null removes a choice."""
    if not changes.get("categories"):
        return _merge(choices, changes)
    categories = _merge_categories(choices.get("categories", {}), changes["categories"])
    return _merge({**choices, "categories": categories}, {**changes, "categories": {}})


def _merge_categories(stored: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A change applies to every stored spelling of its category, and adds no new spelling."""
    # Removals go first, so that {"news": null, "News": {…}} changes the spelling in either order.
    removed = {name.casefold() for name, change in changes.items() if change is None}
    result = {name: value for name, value in stored.items() if name.casefold() not in removed}
    spellings: dict[str, list[str]] = {}
    for name in result:
        spellings.setdefault(name.casefold(), []).append(name)
    given = [(name, change) for name, change in changes.items() if change is not None]
    # Opt-outs are applied again at the end, so that "off" wins if the given spellings disagree.
    opt_outs = [(name, {k: v for k, v in change.items() if v is False}) for name, change in given]
    for name, change in given + opt_outs:
        for spelling in spellings.setdefault(name.casefold(), [name]):
            result[spelling] = _merge(result.get(spelling, {}), change)
    return result


def _merge(choices: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(choices)
    for name, change in changes.items():
        is_nested = isinstance(change, Mapping)
        result[name] = _merge(result.get(name, {}), change) if is_nested else change
    return {name: value for name, value in result.items() if value not in (None, {})}


@lru_cache(MAX_CACHED_TENANTS)
def defaults_of(tenant_id: int, version: int) -> dict[str, Any]:
    return load_choices(PreferenceOwner(tenant_id)) or {}


def _owner_row(owner: PreferenceOwner) -> QuerySet[Any]:
    if owner.recipient:
        return Recipient.objects.filter(tenant_id=owner.tenant_id, key=owner.recipient)
    return Preferences.objects.filter(tenant_id=owner.tenant_id, address=owner.address.lower())


def load_choices(owner: PreferenceOwner) -> dict[str, Any] | None:
    """Returns the stored choices, or None if the recipient no longer exists."""
    choices: dict[str, Any] | None = _owner_row(owner).values_list("preferences", flat=True).first()
    return choices if owner.recipient else choices or {}


def change(owner: PreferenceOwner, changes: Mapping[str, Any]) -> dict[str, Any]:
    with dialect.write_transaction():
        if not owner.recipient:
            address = owner.address.lower()
            Preferences.objects.get_or_create(tenant_id=owner.tenant_id, address=address)
        before = _owner_row(owner).select_for_update().values_list("preferences", flat=True).first()
        choices = merge_choices(before or {}, changes)
        _owner_row(owner).update(preferences=choices)
    return choices


def change_defaults(author: writes.Author, changes: dict[str, Any]) -> dict[str, Any]:
    assert author.tenant_id
    with writes.config_transaction(author.tenant_id):
        writes.audit(author, "changed", Preferences(), sorted(changes))
        return change(PreferenceOwner(author.tenant_id), changes)
