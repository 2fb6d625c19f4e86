"""The base of every admin class: it shows a user only their tenants' rows, and changes none."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.utils import unquote
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.text import capfirst, slugify
from unfold.admin import ModelAdmin

from tenants import writes
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import Panel, facts, shown, url_of
from tenants.admin.export import as_csv
from tenants.admin.forms import Form
from tenants.admin.lists import BoundedPaginator, CursorList, TenantFilter
from tenants.admin.operations import Operation
from tenants.api.serializers import Strict
from tenants.models import Tenant


class ScopedAdmin(ModelAdmin):
    # The look-up from a row to its tenant. A row without one is for operators alone.
    tenant_path: ClassVar[str] = "tenant"
    # The right that it takes to see a row.
    sees: ClassVar[Right] = Right.READ
    # Columns that lists do not load, and relations that they fetch in one query each.
    heavy: ClassVar[Sequence[str]] = ()
    related: ClassVar[Sequence[str]] = ()
    # Fields that a link may filter by, beside `list_filter`.
    linked_by: ClassVar[Sequence[str]] = ()
    # For big tables: filters that no index serves. A page reads only so far for them.
    unindexed: ClassVar[Sequence[str]] = ()
    # For big tables: `search_fields` are indexed, and matched whole.
    exact_search: ClassVar[bool] = False
    # The fields, and methods of the admin, on a row's page.
    details: ClassVar[Sequence[str]] = ()
    operations: ClassVar[Sequence[Operation]] = ()
    # The fields in the list's CSV file. With none, it has no such file.
    exported: ClassVar[Sequence[str]] = ()

    change_list_template = "admin/console/list.html"
    list_per_page = 50
    list_select_related: Any = ()
    ordering = ("-pk",)
    paginator = BoundedPaginator
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()

    # Scope

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = rights.within(request, self.sees, super().get_queryset(request), self.tenant_path)
        if self.list_select_related:
            rows = rows.select_related(*self.list_select_related)
        tenants = [] if self.tenant_path == "pk" else [self.tenant_path]
        return rows.defer(*self.heavy).prefetch_related(*tenants, *self.related)

    def find(self, request: HttpRequest, object_id: str, right: Right = Right.READ) -> Any:
        """The row that a URL names. Another tenant's is a 404, like one that does not exist."""
        try:
            pk = self.opts.pk.to_python(unquote(object_id))
        except ValidationError:
            raise Http404 from None
        rows = self.get_queryset(request).defer(None)
        if "\0" in str(pk) or not (obj := rows.filter(pk=pk).first()):
            raise Http404
        if not self.allows(request, right, obj):
            raise PermissionDenied
        return obj

    def chosen_tenant(self, request: HttpRequest) -> dict[str, Any]:
        """For a page about one tenant: the one in the URL or else the first, and the others."""
        tenants = rights.tenants_with(request, self.sees)
        slugs = list(tenants.values_list("slug", flat=True))
        if (slug := request.GET.get("tenant") or next(iter(slugs), "")) not in slugs:
            raise Http404
        return {"tenant": tenants.get(slug=slug), "tenant_slugs": slugs}

    def tenant_of(self, obj: Any) -> Tenant | None:
        steps = self.tenant_path.split("__")
        return reduce(lambda row, step: row and getattr(row, step), steps, obj)

    def allows(self, request: HttpRequest, right: Right, obj: Any = None) -> bool:
        if obj is None:
            return rights.may_anywhere(request, right)
        return rights.may(request, right, getattr(self.tenant_of(obj), "pk", None))

    def author(self, request: HttpRequest, tenant: Tenant | None) -> writes.Author:
        return writes.Author(request.user.get_username(), tenant.pk if tenant else None)

    def switch(self, request: HttpRequest, obj: Any, action: str, **values: Any) -> str:
        writes.switch(obj, self.author(request, self.tenant_of(obj)), action, **values)
        return f"{obj} is {action}."

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, self.sees)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, self.sees, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    # Lists

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return CursorList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        title, buttons = capfirst(self.opts.verbose_name_plural), self.list_buttons(request)
        context = {"title": title, "buttons": buttons, **(extra_context or {})}
        return super().changelist_view(request, context)

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        if not self.exported:
            return []
        url = f"{url_of(self.model, page='export')}?{request.GET.urlencode()}"
        return [{"label": "Export CSV", "url": url}]

    def export_row(self, obj: Any) -> dict[str, Any]:
        return {"tenant": self.owner(obj)} | {name: getattr(obj, name) for name in self.exported}

    def export_view(self, request: HttpRequest) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            rows = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise BadRequest from None
        name = slugify(self.opts.verbose_name_plural)
        head = ["tenant", *self.exported]
        return as_csv(name, head, rows, lambda obj: self.export_row(obj).values())

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*([] if self.tenant_path == "pk" else [TenantFilter]), *self.list_filter]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Django's bulk delete would bypass `tenants.writes`.
        return {k: v for k, v in super().get_actions(request).items() if k != "delete_selected"}

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Django allows any column, so `?data__contains=` would spell out what no page shows."""
        filters = [getattr(each, "parameter_name", each) for each in self.get_list_filter(request)]
        return lookup.removesuffix("__exact") in (*filters, *self.linked_by)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        # No searched column is that long, and SQLite refuses a very long pattern.
        if len(search_term) > 1024:
            return queryset.none(), False
        if not (self.exact_search and search_term):
            return super().get_search_results(request, queryset, search_term)
        found = Q(pk__in=[])
        for name in self.search_fields:
            with suppress(ValidationError):
                found |= Q(**{name: self.opts.get_field(name).to_python(search_term.strip())})
        return queryset.filter(found), False

    @admin.display(description="Tenant")
    def owner(self, obj: Any) -> str:
        return str(self.tenant_of(obj) or "(shared)")

    @admin.display(description="Created")
    def created(self, obj: Any) -> str:
        return shown(obj.created_at)

    # A row's page

    def page(self, request: HttpRequest, title: str, obj: Any = None, **parts: Any) -> HttpResponse:
        """A page of `buttons`, `lead` panels, a `form` and `panels`; or of its own `template`."""
        template = parts.pop("template", "admin/console/page.html")
        context = {"title": title, "opts": self.opts, "original": obj, **parts}
        return TemplateResponse(request, template, self.admin_site.each_context(request) | context)

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        def read(name: str) -> Any:
            if hasattr(type(self), name):
                return getattr(self, name)(obj)
            return getattr(obj, f"get_{name}_display", lambda: getattr(obj, name))()

        tenant = self.tenant_of(obj)
        return {"tenant": tenant if tenant != obj else None} | {n: read(n) for n in self.details}

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return []

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        return [
            {
                "label": each.label,
                "url": url_of(self.model, obj.pk, each.name),
                "posts": not each.asks,
            }
            for each in self.operations
            if each.when(obj) and self.allows(request, each.right, obj)
        ]

    def is_moving(self, obj: Any) -> bool:
        """Whether its page should reload by itself."""
        return False

    def row_page(self, request: HttpRequest, obj: Any, **parts: Any) -> HttpResponse:
        # Asked first: what it says may be older than the panels, but never newer.
        is_moving = self.is_moving(obj)
        is_named = str(obj) != Model.__str__(obj)
        response = self.page(
            request,
            str(obj) if is_named else capfirst(str(self.opts.verbose_name)),
            obj if is_named else None,
            buttons=self.buttons(request, obj),
            lead=[Panel("", facts=facts(self.summary(request, obj)))],
            panels=self.panels(request, obj),
            **parts,
        )
        if is_moving:
            response["Refresh"] = "2"
        return response

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        obj = self.find(request, object_id)
        if request.method == "POST":
            raise PermissionDenied
        return self.row_page(request, obj)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        raise PermissionDenied

    def delete_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        raise PermissionDenied

    def history_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        raise Http404

    # Operations

    def get_urls(self) -> list[Any]:
        own = [
            self.route(f"<path:object_id>/{o.name}/", self.operation_view, o.name, operation=o)
            for o in self.operations
        ]
        if self.exported:
            own.append(self.route("export/", self.export_view, "export"))
        return own + super().get_urls()

    def route(self, pattern: str, view: Any, page: str, **arguments: Any) -> Any:
        """A URL for those who are logged in, which `url_of` finds by `page`."""
        name = f"{self.opts.app_label}_{self.opts.model_name}_{page}"
        return path(pattern, self.admin_site.admin_view(view), arguments, name=name)

    def operation_view(self, request: Any, object_id: str, operation: Operation) -> HttpResponse:
        obj = self.find(request, object_id, operation.right)
        back = url_of(self.model, obj.pk)
        schema = (operation.schema or Strict)(context=self.context(self.tenant_of(obj)))
        form, result = Form(schema).show({}), None
        if request.method == "POST":
            data, run = form.given(request.POST), getattr(self, operation.name)
            result = form.attempt(lambda: run(request, obj, schema.run_validation(data)))
        if isinstance(result, str):
            messages.success(request, result)
            return redirect(back)
        asking = {"form": form, "submit": operation.label, "warning": operation.warning}
        parts = {} if result and not operation.repeats else asking
        title = f"{operation.label}: {obj}"
        return self.page(request, title, obj, heading=title, panels=result, back=back, **parts)

    def context(self, tenant: Tenant | None) -> dict[str, Any]:
        """What serializers are told."""
        if tenant is None:
            return {"tenant_id": None}
        return {"tenant_id": tenant.pk, "phone_region": tenant.phone_region}
