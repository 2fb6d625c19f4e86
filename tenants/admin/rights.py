"""What the user who is logged in may do, and where."""

from typing import Any

from django.db.models import QuerySet

from tenants.access import ROLE_RIGHTS, Right
from tenants.models import Tenant


def _by_tenant(request: Any) -> dict[int, Right]:
    """Read once a request. A suspended tenant is closed to its members."""
    if not hasattr(request, "tenant_rights"):
        roles = request.user.memberships.filter(tenant__suspended=False)
        request.tenant_rights = {
            tenant_id: ROLE_RIGHTS[role]
            for tenant_id, role in roles.values_list("tenant_id", "role")
        }
    rights: dict[int, Right] = request.tenant_rights
    return rights


def is_operator(request: Any) -> bool:
    return bool(request.user.is_active and request.user.is_superuser)


def _ids(request: Any, right: Right) -> list[int]:
    if not request.user.is_active:
        return []
    return [tenant_id for tenant_id, held in _by_tenant(request).items() if right in held]


def may(request: Any, right: Right, tenant_id: int | None) -> bool:
    """What has no tenant is the operators'."""
    return is_operator(request) or tenant_id in _ids(request, right)


def may_anywhere(request: Any, right: Right) -> bool:
    return is_operator(request) or bool(_ids(request, right))


def within(request: Any, right: Right, rows: QuerySet[Any], path: str = "tenant") -> QuerySet[Any]:
    """The rows whose tenant, found at `path`, gives the user this right."""
    return rows if is_operator(request) else rows.filter(**{f"{path}__in": _ids(request, right)})


def tenants_with(request: Any, right: Right) -> QuerySet[Tenant]:
    return within(request, right, Tenant.objects.order_by("slug"), "pk")
