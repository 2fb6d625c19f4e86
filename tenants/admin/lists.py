"""Lists whose cost does not grow with the table: newest first, by cursor, never counted."""

from copy import copy
from functools import cached_property
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.views import ChangeList

from tenants.access import Right
from tenants.admin.rights import tenants_with

CURSOR = "before"
MOST_COUNTED = 1000
# How many rows an unindexed filter reads: a few, and if those do not fill the page, more.
STRETCHES = (1000, 20_000)


class BoundedPaginator(Paginator):
    """For Django's autocomplete, which counts."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows[:MOST_COUNTED].count())


class CursorList(ChangeList):
    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> Any:
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise IncorrectLookupParameters
        # The cursor is no filter, and a change of filter starts again from the top.
        self.params.pop(CURSOR, None)
        self.filter_params.pop(CURSOR, None)
        return super().get_queryset(request, exclude_parameters)

    def get_ordering(self, request: HttpRequest, queryset: Any) -> list[str]:
        return ["-pk"]

    def get_results(self, request: HttpRequest) -> None:
        size, cursor = self.list_per_page, request.GET.get(CURSOR)
        try:
            bounds = {"pk__lt": self.opts.pk.to_python(cursor)} if cursor else {}
        except ValidationError as error:
            raise IncorrectLookupParameters from error
        rows = self.queryset.filter(**bounds)
        for stretch in STRETCHES:
            floor = self._floor(request, bounds, stretch)
            found = list((rows.filter(pk__gte=floor) if floor else rows)[: size + 1])
            if found[size:] or not floor:
                break
        self.result_list = found[:size]
        self.result_count = self.full_result_count = len(self.result_list)
        self.paginator = Paginator(self.result_list, size)
        self.show_full_result_count = self.can_show_all = self.multi_page = False
        self.show_admin_actions = True
        self.newest_url = self.get_query_string() if cursor else ""
        older = found[size - 1].pk if found[size:] else floor
        self.older_url = self.get_query_string({CURSOR: older}) if older else ""
        self.skimmed = stretch if floor and not found[size:] else 0

    def _floor(self, request: HttpRequest, bounds: dict[str, Any], stretch: int) -> Any:
        """The oldest row to read, where a filter that matches little would read them all."""
        wider, unindexed = copy(self), self.model_admin.unindexed
        wider.filter_params = {
            name: value
            for name, value in self.filter_params.items()
            if name.removesuffix("__exact") not in unindexed
        }
        if wider.filter_params == self.filter_params:
            return None
        ids = wider.get_queryset(request).filter(**bounds).values_list("pk", flat=True)
        last = list(ids[stretch - 1 : stretch + 1])
        return last[0] if last[1:] else None


class TenantFilter(SimpleListFilter):
    title = "tenant"
    parameter_name = "tenant"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.tenant_path
        self.ids = dict(tenants_with(request, Right.READ).values_list("slug", "pk"))
        return [(slug, slug) for slug in self.ids]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (slug := self.value()):
            return queryset
        return (
            queryset.filter(**{self.path: self.ids[slug]}) if slug in self.ids else queryset.none()
        )
