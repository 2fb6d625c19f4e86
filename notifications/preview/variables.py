"""Lists a sample's variables, each as a template would write it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from notifications.content.samples import MAX_SAMPLE_DEPTH

# The event's data is listed first, because it is the part that differs between templates.
LISTED_NAMES = ("data", "digest", "events", "recipient", "event", "tenant", "unsubscribe_url")
_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def list_variables(variables: Mapping[str, Any], name: str) -> Iterator[tuple[str, Any]]:
    """The path and value of all that is under a name. Of a list, only the first item is opened."""
    return _walk(name, variables[name], 0) if name in variables else iter(())


def _walk(path: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > MAX_SAMPLE_DEPTH:
        return
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _walk(path + _segment(key), item, depth + 1)
        return
    yield path, value
    if isinstance(value, list) and value:
        yield from _walk(f"{path}[0]", value[0], depth + 1)


def _segment(key: str) -> str:
    if _PLAIN_KEY.fullmatch(key):
        return f".{key}"
    return f"['{key}']" if '"' in key else f'["{key}"]'
