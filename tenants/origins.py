"""Which sites' pages may call a recipient's routes and open sockets."""

from urllib.parse import urlsplit

from django.conf import settings

from tenants.models import Tenant


def is_allowed(origin: str, tenant_id: int | None) -> bool:
    """Whether the origin is Tidings' own or one the tenant lists; with None, any tenant."""
    public = urlsplit(settings.TIDINGS_PUBLIC_URL)
    if origin == f"{public.scheme}://{public.netloc}":
        return True
    # No real origin is that long, and SQLite refuses a very long pattern.
    if len(origin) > 1024 or not origin.isprintable():
        return False
    tenants = Tenant.objects.all() if tenant_id is None else Tenant.objects.filter(pk=tenant_id)
    # SQLite cannot ask whether a JSON list holds a value, so the text narrows it down first.
    likely = tenants.filter(allowed_origins__icontains=origin)
    return any(origin in listed for listed in likely.values_list("allowed_origins", flat=True))
