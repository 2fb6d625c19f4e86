"""Fills `{{ name }}` in the parts of an HTTP request, escaping each value for its place."""

import html
import json
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote, quote_plus

from channels_app.errors import BadContent

_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")


def fill(template: str, values: Mapping[str, str], escape: Callable[[str], str]) -> str:
    """In one pass, so a value is never read as a template. KeyError for an unknown name."""
    return _PLACEHOLDER.sub(lambda found: escape(values[found[1].strip()]), template)


def in_url(value: str) -> str:
    return quote(value, safe="")


def in_path(value: str) -> str:
    if value in (".", ".."):
        raise BadContent(f"{value!r} cannot be sent in a URL's path.")
    return in_url(value)


def in_header(value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise BadContent("Only one line of ASCII can be sent in a header.")
    return value


def in_json(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)[1:-1]


# Each format of body, with its content type and its escape.
FORMATS: dict[str, tuple[str, Callable[[str], str]]] = {
    "json": ("application/json", in_json),
    "form": ("application/x-www-form-urlencoded", quote_plus),
    "xml": ("application/xml; charset=utf-8", html.escape),
}
