"""Cursor pagination and the tenant filter of admin lists, whose cost does not grow with a table."""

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
from tenants.admin.applied_filters import applied_filters
from tenants.admin.rights import tenants_with_right

CURSOR_PARAMETER = "before"
MAX_COUNTED_ROWS = 1000
# How many rows an unindexed filter scans. The second size is used if the page is not yet full.
SCAN_SIZES = (1000, 20_000)


class BoundedPaginator(Paginator):
    """Counts only up to a limit. Django's autocomplete needs a count."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows[:MAX_COUNTED_ROWS].count())


class CursorList(ChangeList):
    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> Any:
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise IncorrectLookupParameters
        # The cursor is not a filter, and a change of filter starts again from the top.
        self.params.pop(CURSOR_PARAMETER, None)
        self.filter_params.pop(CURSOR_PARAMETER, None)
        return super().get_queryset(request, exclude_parameters)

    def get_ordering(self, request: HttpRequest, queryset: Any) -> list[str]:
        return ["-pk"]

    def get_results(self, request: HttpRequest) -> None:
        size, cursor = self.list_per_page, request.GET.get(CURSOR_PARAMETER)
        try:
            bounds = {"pk__lt": self.opts.pk.to_python(cursor)} if cursor else {}
        except ValidationError as error:
            raise IncorrectLookupParameters from error
        rows = self.queryset.filter(**bounds)
        for scan_size in SCAN_SIZES:
            try:
                oldest = self._oldest_pk(request, bounds, scan_size)
                found = list((rows.filter(pk__gte=oldest) if oldest else rows)[: size + 1])
            except OverflowError as error:  # An id that is too large for SQLite.
                raise IncorrectLookupParameters from error
            if found[size:] or not oldest:
                break
        self.result_list = found[:size]
        self.result_count = self.full_result_count = len(self.result_list)
        self.paginator = Paginator(self.result_list, size)
        self.show_full_result_count = self.can_show_all = self.multi_page = False
        self.show_admin_actions = True
        self.newest_url = self.get_query_string() if cursor else ""
        older = found[size - 1].pk if found[size:] else oldest
        self.older_url = self.get_query_string({CURSOR_PARAMETER: older}) if older else ""
        self.scanned_rows = scan_size if oldest and not found[size:] else 0
        # Each with the URL of the list without it.
        self.applied_filters = [
            (each, self.get_query_string({each.parameter: None}))
            for each in applied_filters(request, self)
        ]

    def _oldest_pk(self, request: HttpRequest, bounds: dict[str, Any], scan_size: int) -> Any:
        """The oldest primary key to scan, so that an unindexed filter does not read every row."""
        wider, unindexed = copy(self), self.model_admin.unindexed_filters
        wider.filter_params = {
            name: value
            for name, value in self.filter_params.items()
            if name.removesuffix("__exact") not in unindexed
        }
        if wider.filter_params == self.filter_params:
            return None
        ids = wider.get_queryset(request).filter(**bounds).values_list("pk", flat=True)
        last = list(ids[scan_size - 1 : scan_size + 1])
        return last[0] if last[1:] else None


class TenantFilter(SimpleListFilter):
    title = "tenant"
    parameter_name = "tenant"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.tenant_path
        self.ids = dict(tenants_with_right(request, Right.READ).values_list("slug", "pk"))
        return [(slug, slug) for slug in self.ids]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (slug := self.value()):
            return queryset
        if slug not in self.ids:
            return queryset.none()
        return queryset.filter(**{self.path: self.ids[slug]})
