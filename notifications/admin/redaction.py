"""Redacts preference links from every response of the admin: pages, CSV files and JSON."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from notifications.recipients.redaction import may_contain_link, redact_bytes
from tenants.access import Right
from tenants.admin import rights


class RedactLinksMiddleware:
    """Only a user who may edit a tenant's recipients sees its preference links."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response: Any = self.get_response(request)
        if not request.path_info.startswith("/admin/"):
            return response
        redact = partial(_redact, request)
        if response.streaming:
            # A chunk of a CSV export has whole rows, so no link is split between two.
            response.streaming_content = map(redact, response.streaming_content)
        else:
            response.content = redact(response.content)
        return response


def _redact(request: HttpRequest, content: bytes) -> bytes:
    if not may_contain_link(content):
        return content
    return redact_bytes(content, lambda tenant, _: rights.has_right(request, Right.EDIT, tenant))
