"""Parses JSON request bodies within the size limits, and renders JSON responses."""

import json
from typing import Any

import msgspec
from django.conf import settings
from django.http import HttpRequest
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from tenants import jsontext
from tenants.api.problems import Problem, too_large_error


def read_body(request: HttpRequest, limit: int) -> bytes:
    if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        raise too_large_error("The body", limit)
    return request.body


def parse_json_body(body: bytes) -> tuple[Any, str]:
    """Parse a JSON body. Return its value and its decoded text."""
    limit = settings.TIDINGS_MAX_JSON_DEPTH
    try:
        text = body.decode(json.detect_encoding(body))
        if jsontext.has_more_values(text, max_values := settings.TIDINGS_MAX_JSON_VALUES):
            detail = f"The JSON has more than the limit of {max_values:,} values."
            raise Problem(413, "too_large", detail)
        value = jsontext.loads(text)
        too_deep = text.count("{") + text.count("[") > limit and _is_deeper_than(value, limit)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Problem(400, "invalid_json", f"The body is not valid JSON: {error}") from None
    except RecursionError:
        too_deep = True
    if too_deep:
        raise Problem(400, "too_deep", f"The JSON is nested past the limit of {limit} levels.")
    return value, text


def _is_deeper_than(value: Any, limit: int) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limit):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
    return bool(level)


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        request = parser_context["request"]._request
        return parse_json_body(read_body(request, settings.TIDINGS_MAX_REQUEST_BYTES))[0]


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        return b"" if data is None else jsontext.encode(data)


class JsonOnlyNegotiation(BaseContentNegotiation):
    """Always selects JSON, so a missing or wrong Content-Type or Accept header is no error."""

    def select_parser(self, request: Any, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type
