"""The tenants that the dashboard and the search page cover."""

from typing import Any

from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest

from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import url_of


class TenantScope:
    """The tenant in the query string, or else all the tenants that the user may see."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        readable = rights.tenants_with_right(request, Right.READ)
        self.allowed = list(readable.only("slug", "phone_region"))
        slug = request.GET.get("tenant")
        self.tenants = [tenant for tenant in self.allowed if not slug or tenant.slug == slug]
        if slug and not self.tenants:
            raise Http404
        self.single = self.tenants[0] if len(self.tenants) == 1 else None

    def rows(self, model: type[Model]) -> QuerySet[Any]:
        rows = model._default_manager.all()
        if self.single:
            return rows.filter(tenant=self.single)
        return rights.filter_rows(self.request, Right.READ, rows)

    def url(self, model: type[Model], **filters: Any) -> str:
        tenant: dict[str, Any] = {"tenant": self.single.slug} if self.single else {}
        return url_of(model, **tenant, **filters)
