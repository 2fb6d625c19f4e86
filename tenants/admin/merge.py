"""A three-way merge of a posted form with what was saved since its page was loaded.

The page carries a fingerprint of the values that it first showed. Objects are merged key by key.
A list is one value, because its entries have no identity.
"""

import json
from dataclasses import dataclass
from typing import Any

from tenants.models.keys import digest_of

MISSING: Any = object()


@dataclass(frozen=True, slots=True)
class Conflict:
    """A value that both the form's author and someone else have changed."""

    path: tuple[str, ...]
    posted: Any
    stored: Any


def fingerprint(value: Any) -> Any:
    """Unlike `==`, this tells 1 from true, and 19.9 from 19.90."""
    if value is MISSING:
        return None
    if isinstance(value, dict):
        return {key: fingerprint(each) for key, each in value.items()}
    parts = list(map(fingerprint, value)) if isinstance(value, list) else [value, str(value)]
    return digest_of(json.dumps(parts, sort_keys=True, default=str))[:12]


def merge(
    loaded: Any, posted: Any, stored: Any, path: tuple[str, ...] = ()
) -> tuple[Any, list[Conflict]]:
    """Return the stored value with the author's changes, and the changes that conflict."""
    if fingerprint(posted) in (loaded, fingerprint(stored)):
        return stored, []
    if fingerprint(stored) == loaded:
        return posted, []
    if not all(isinstance(each, dict) for each in (loaded, posted, stored)):
        return stored, [Conflict(path, posted, stored)]
    merged, conflicts = {}, []
    for key in stored | posted:
        value, found = merge(
            loaded.get(key), posted.get(key, MISSING), stored.get(key, MISSING), (*path, key)
        )
        conflicts += found
        if value is not MISSING:
            merged[key] = value
    return merged, conflicts


def acknowledge(loaded: dict[str, Any], conflict: Conflict) -> None:
    """Record that the author has seen the stored value, so that their next save replaces it."""
    *parents, key = conflict.path
    for parent in parents:
        loaded = loaded[parent]
    loaded[key] = fingerprint(conflict.stored)
