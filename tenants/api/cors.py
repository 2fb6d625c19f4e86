"""CORS for the routes that a recipient's browser calls. They use bearer tokens, not cookies."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers

from tenants.access import TenantRef, find_tenant
from tenants.profile import profile_of

PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "600",
}


def is_preflight(request: HttpRequest) -> bool:
    return request.method == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in request.META


def add_headers(
    request: HttpRequest, response: HttpResponseBase, slug: str, tenant: TenantRef | None
) -> None:
    """Let the calling page read the response if the tenant lists its origin."""
    patch_vary_headers(response, ["Origin"])
    origin = request.META.get("HTTP_ORIGIN")
    # A 503 means that the database is down, so the tenant cannot be read.
    if not origin or response.status_code == 503:
        return
    tenant = tenant or find_tenant(slug)
    if tenant and origin in profile_of(tenant.id, tenant.version).allowed_origins:
        response["Access-Control-Allow-Origin"] = origin
        for name, value in PREFLIGHT_HEADERS.items() if is_preflight(request) else ():
            response[name] = value
