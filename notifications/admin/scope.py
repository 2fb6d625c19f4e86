"""Which tenants the dashboard and the search box are about."""

from typing import Any

from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest

from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import url_of


class Scope:
    """The tenant that was chosen, or else all that the user may see."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.offered = list(rights.tenants_with(request, Right.READ).only("slug", "phone_region"))
        slug = request.GET.get("tenant")
        self.tenants = [tenant for tenant in self.offered if not slug or tenant.slug == slug]
        if slug and not self.tenants:
            raise Http404
        self.only = self.tenants[0] if len(self.tenants) == 1 else None

    def rows(self, model: type[Model]) -> QuerySet[Any]:
        rows = model._default_manager.all()
        if self.only:
            return rows.filter(tenant=self.only)
        return rights.within(self.request, Right.READ, rows)

    def url(self, model: type[Model], **filters: Any) -> str:
        tenant: dict[str, Any] = {"tenant": self.only.slug} if self.only else {}
        return url_of(model, **tenant, **filters)
