"""Checks whether a browser origin may call a recipient's routes and open sockets."""

from urllib.parse import urlsplit

from django.conf import settings

from tenants.database import MAX_SEARCH_LENGTH
from tenants.models import Tenant


def is_allowed(origin: str, tenant_id: int | None) -> bool:
    """Whether the origin is Tidings' own or the tenant lists it. None means any tenant."""
    public = urlsplit(settings.TIDINGS_PUBLIC_URL)
    if origin == f"{public.scheme}://{public.netloc}":
        return True
    if len(origin) > MAX_SEARCH_LENGTH or not origin.isprintable():
        return False
    tenants = Tenant.objects.all() if tenant_id is None else Tenant.objects.filter(pk=tenant_id)
    # SQLite cannot test whether a JSON list holds a value, so a text search narrows the rows.
    candidates = tenants.filter(allowed_origins__icontains=origin)
    return any(origin in listed for listed in candidates.values_list("allowed_origins", flat=True))
