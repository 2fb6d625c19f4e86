"""Checks the logged-in user's rights in each tenant, for the admin."""

from typing import Any

from django.db.models import QuerySet

from tenants.access import ROLE_RIGHTS, Right
from tenants.models import Tenant


def is_operator(request: Any) -> bool:
    return bool(request.user.is_active and request.user.is_superuser)


def _tenant_ids_with(request: Any, right: Right) -> list[int]:
    """The tenants that give the user this right, without suspended ones. One query a request."""
    if not request.user.is_active:
        return []
    if not hasattr(request, "tenant_roles"):
        memberships = request.user.memberships.filter(tenant__suspended=False)
        request.tenant_roles = list(memberships.values_list("tenant_id", "role"))
    return [tenant_id for tenant_id, role in request.tenant_roles if right in ROLE_RIGHTS[role]]


def has_right(request: Any, right: Right, tenant_id: int | None) -> bool:
    """Only operators have rights when `tenant_id` is None."""
    return is_operator(request) or tenant_id in _tenant_ids_with(request, right)


def has_right_anywhere(request: Any, right: Right) -> bool:
    return is_operator(request) or bool(_tenant_ids_with(request, right))


def filter_rows(
    request: Any, right: Right, rows: QuerySet[Any], path: str = "tenant"
) -> QuerySet[Any]:
    """The rows whose tenant, found at `path`, gives the user this right."""
    if is_operator(request):
        return rows
    return rows.filter(**{f"{path}__in": _tenant_ids_with(request, right)})


def tenants_with_right(request: Any, right: Right) -> QuerySet[Tenant]:
    return filter_rows(request, right, Tenant.objects.order_by("slug"), "pk")
