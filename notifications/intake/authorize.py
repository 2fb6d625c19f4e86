"""Checks a caller's access to a tenant, for the entrances that are not HTTP."""

from rest_framework import exceptions

from tenants.access import Right, TenantRef, find_caller
from tenants.api.views import admit_request


def authorize(token: str, slug: str, needed: Right, *, is_request: bool = True) -> TenantRef:
    """Raises what the REST API would. A request also counts against the tenant's rate limit."""
    caller = find_caller(token.strip())
    if caller is None:
        raise exceptions.AuthenticationFailed("The key or token is unknown, expired or revoked.")
    if not (slug and slug.isprintable()):
        raise exceptions.ValidationError({"tenant": "Give the tenant's slug."})
    access = caller.access_to(slug)
    if access is None:
        raise exceptions.NotFound("You have no tenant with this slug.")
    tenant, rights = access
    if is_request and (not caller.is_operator or needed is Right.SEND):
        admit_request(tenant, caller.recipient)
    if not needed & rights:
        raise exceptions.PermissionDenied("Your key's scope or your role does not allow this.")
    return tenant
