"""References to secrets. A file holds only the name of an environment variable, not its value."""

import os
import re
from hashlib import sha256
from typing import Any

import msgspec
from rest_framework import serializers

# Without a required prefix, a file could send DATABASE_URL, say, to its author's server.
PREFIX = "TIDINGS_SECRET_"
_REFERENCE = re.compile(rf"\$\{{({PREFIX}\w+)\}}", re.ASCII)


def reference(kind: str, key: str, name: str) -> str:
    normalised = re.sub(r"[^a-z0-9]", "_", key.lower())
    # `a-b`, `a.b` and `A-b` must not share a variable.
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", key):
        normalised += "_" + sha256(key.encode()).hexdigest()[:6]
    return "${" + f"{PREFIX}{kind}_{normalised}__{name}".upper() + "}"


def resolve(given: Any, field: Any, *, is_stored: bool, notes: list[str]) -> Any:
    """Returns the variable's value, or None if it is not set and the stored secret is kept."""
    if not (found := isinstance(given, str) and _REFERENCE.fullmatch(given)):
        raise serializers.ValidationError(
            f"A secret is not written in the file. Name its variable, as ${{{PREFIX}NAME}}."
        )
    if not (value := os.environ.get(found[1])):
        if not is_stored:
            raise serializers.ValidationError(f"The environment variable {found[1]} is not set.")
        notes.append(f"{found[1]} is not set, so the stored secret is kept.")
        return None
    if isinstance(field, serializers.CharField):
        return value
    try:
        return msgspec.json.decode(value)
    except msgspec.DecodeError:
        raise serializers.ValidationError(f"{found[1]} must hold JSON.") from None
