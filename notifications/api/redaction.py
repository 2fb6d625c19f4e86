"""Redacts preference links from the values that the API serializes, in responses and in errors.

Any text field can quote a link, so DRF's renderer does this for every serializer.
"""

from functools import cache
from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import APIException, ErrorDetail
from rest_framework.request import Request

from notifications.recipients.redaction import LinkPermission, may_contain_link, redact
from tenants.access import ROLE_RIGHTS, Caller, Right
from tenants.api import problems
from tenants.api.bodies import JsonRenderer
from tenants.models import Member


def _link_permission(request: Request) -> LinkPermission:
    """Whoever may edit a tenant's recipients sees its links, and a recipient sees their own."""

    @cache
    def editable_tenants(user_id: int) -> set[int]:
        roles = Member.objects.with_access().filter(user=user_id).values_list("tenant_id", "role")
        return {tenant_id for tenant_id, role in roles if Right.EDIT in ROLE_RIGHTS[role]}

    def may_see(tenant_id: int, recipient: str) -> bool:
        caller: Any = request.user
        if not isinstance(caller, Caller) or (caller.tenant and caller.tenant.id != tenant_id):
            return False
        if Right.EDIT in caller.rights or recipient == caller.own_recipient:
            return True
        return caller.user_id is not None and tenant_id in editable_tenants(caller.user_id)

    return may_see


class RedactingRenderer(JsonRenderer):
    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> bytes:
        # Most responses hold no link, and searching the JSON is faster than visiting each value.
        if not may_contain_link(content := super().render(data)):
            return content
        return super().render(redact(data, _link_permission(renderer_context["request"])))


def handle_error(error: Exception, context: Any) -> HttpResponse | None:
    """An error can quote a stored value, such as a line of a template."""
    if isinstance(error, APIException):
        code = getattr(error.detail, "code", None)
        detail = redact(error.detail, _link_permission(context["request"]))
        error.detail = ErrorDetail(detail, code) if isinstance(detail, str) else detail
    return problems.handle_exception(error, context)
