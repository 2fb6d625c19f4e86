"""The base of every admin class. It is read-only, and shows only the user's tenants' rows."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.utils import unquote
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.db.models import F, Model, Q, QuerySet
from django.db.models.functions import Lower
from django.db.models.lookups import In
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.text import capfirst, slugify
from unfold.admin import ModelAdmin

from tenants import writes
from tenants.access import Right
from tenants.addresses import search_forms, whole_address_pattern
from tenants.admin import rights
from tenants.admin.display import Panel, facts, format_value, url_of
from tenants.admin.export import csv_response
from tenants.admin.forms import Form
from tenants.admin.lists import BoundedPaginator, CursorList, TenantFilter
from tenants.admin.operations import Operation
from tenants.api.serializers import Strict
from tenants.database import MAX_SEARCH_LENGTH
from tenants.models import Tenant
from tenants.webhook_urls import webhook_address


class ScopedAdmin(ModelAdmin):
    # The ORM lookup from a row to its tenant. Only operators see a row that has no tenant.
    tenant_path: ClassVar[str] = "tenant"
    view_right: ClassVar[Right] = Right.READ
    # Columns that lists do not load, and relations that they fetch in one query each.
    deferred_fields: ClassVar[Sequence[str]] = ()
    prefetched_fields: ClassVar[Sequence[str]] = ()
    # Fields that a link may filter by, in addition to `list_filter`.
    link_filters: ClassVar[Sequence[str]] = ()
    # For big tables: filters with no index. With these, a page scans a limited number of rows.
    unindexed_filters: ClassVar[Sequence[str]] = ()
    # For big tables: `search_fields` are indexed, and must match exactly.
    exact_search: ClassVar[bool] = False
    # With `exact_search`: indexed columns of addresses, in which emails are in lower case.
    address_columns: ClassVar[Sequence[F | Lower]] = ()
    # The fields, and methods of the admin, on a row's page.
    detail_fields: ClassVar[Sequence[str]] = ()
    operations: ClassVar[Sequence[Operation]] = ()
    # The columns of the list's CSV export. If empty, the list has no export.
    export_fields: ClassVar[Sequence[str]] = ()

    change_list_template = "admin/tidings/list.html"
    list_per_page = 50
    list_select_related: Any = ()
    ordering = ("-pk",)
    paginator = BoundedPaginator
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()

    # Scope

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = super().get_queryset(request)
        rows = rights.filter_rows(request, self.view_right, rows, self.tenant_path)
        if self.list_select_related:
            rows = rows.select_related(*self.list_select_related)
        tenants = [] if self.tenant_path == "pk" else [self.tenant_path]
        return rows.defer(*self.deferred_fields).prefetch_related(*tenants, *self.prefetched_fields)

    def find_row(self, request: HttpRequest, object_id: str, right: Right = Right.READ) -> Any:
        """The row that a URL names. Another tenant's is a 404, like one that does not exist."""
        try:
            pk = self.opts.pk.to_python(unquote(object_id))
        except ValidationError:
            raise Http404 from None
        rows = self.get_queryset(request).defer(None)
        if "\0" in str(pk) or not (obj := rows.filter(pk=pk).first()):
            raise Http404
        if not self.has_right(request, right, obj):
            raise PermissionDenied
        return obj

    def chosen_tenant(self, request: HttpRequest) -> dict[str, Any]:
        """Template context: the tenant in the URL or else the first, and the slugs to pick from."""
        tenants = rights.tenants_with_right(request, self.view_right)
        slugs = list(tenants.values_list("slug", flat=True))
        if (slug := request.GET.get("tenant") or next(iter(slugs), "")) not in slugs:
            raise Http404
        return {"tenant": tenants.get(slug=slug), "tenant_slugs": slugs}

    def tenant_of(self, obj: Any) -> Tenant | None:
        steps = self.tenant_path.split("__")
        return reduce(lambda row, step: row and getattr(row, step), steps, obj)

    def has_right(self, request: HttpRequest, right: Right, obj: Any = None) -> bool:
        if obj is None:
            return rights.has_right_anywhere(request, right)
        return rights.has_right(request, right, getattr(self.tenant_of(obj), "pk", None))

    def author(self, request: HttpRequest, tenant: Tenant | None) -> writes.Author:
        return writes.Author(request.user.get_username(), tenant.pk if tenant else None)

    def set_state(self, request: HttpRequest, obj: Any, action: str, **values: Any) -> str:
        writes.set_fields(obj, self.author(request, self.tenant_of(obj)), action, **values)
        return f"{obj} is {action}."

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_right(request, self.view_right)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_right(request, self.view_right, obj)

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
        if self.exact_search and not self.address_columns:
            context["address_forms"] = self._address_forms(request, request.GET.get("q", ""))
        return super().changelist_view(request, context)

    def list_buttons(self, request: HttpRequest) -> list[dict[str, Any]]:
        if not self.export_fields:
            return []
        url = f"{url_of(self.model, page='export')}?{request.GET.urlencode()}"
        return [{"label": "Export CSV", "url": url}]

    def export_row(self, obj: Any) -> dict[str, Any]:
        values = {name: getattr(obj, name) for name in self.export_fields}
        return {"tenant": self.owner(obj), **values}

    def export_view(self, request: HttpRequest) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            rows = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            raise BadRequest from None
        name = slugify(self.opts.verbose_name_plural)
        head = ["tenant", *self.export_fields]
        return csv_response(name, head, rows, lambda obj: self.export_row(obj).values())

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [*([] if self.tenant_path == "pk" else [TenantFilter]), *self.list_filter]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        # Django's bulk delete would bypass `tenants.writes`.
        return {k: v for k, v in super().get_actions(request).items() if k != "delete_selected"}

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Allow only declared filters. `?data__contains=` would reveal values that pages omit."""
        filters = [getattr(each, "parameter_name", each) for each in self.get_list_filter(request)]
        fields = [each for each in self.list_filter if isinstance(each, str)]
        return lookup in filters or lookup.removesuffix("__exact") in (*fields, *self.link_filters)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if len(search_term) > MAX_SEARCH_LENGTH:
            return queryset.none(), False
        if not (term := search_term.strip()):
            return queryset, False
        forms = self._address_forms(request, term)
        if self.exact_search:
            return queryset.filter(self._equals(term, forms)), False
        by_words, _ = super().get_search_results(request, queryset, term)
        if not forms:
            return by_words, False
        pattern = whole_address_pattern(forms)
        lookups = {f"{name}__iregex": pattern for name in self.search_fields}
        by_address = queryset.filter(Q(**lookups, _connector=Q.OR))
        # Digits that could be a phone number may also be part of a key or a name.
        return by_address if "@" in term else by_address | by_words, False

    def _address_forms(self, request: HttpRequest, term: str) -> list[str]:
        if not 0 < len(term) <= MAX_SEARCH_LENGTH:
            return []
        tenants = rights.tenants_with_right(request, self.view_right)
        return search_forms(term, set(tenants.values_list("phone_region", flat=True)))

    def _equals(self, term: str, address_forms: list[str]) -> Q:
        found = Q(pk__in=[])
        for name in self.search_fields:
            with suppress(ValidationError):
                found |= Q(**{name: self.opts.get_field(name).to_python(term)})
        for column in self.address_columns:
            found |= Q(In(column, address_forms or [webhook_address(term)]))
        return found

    @admin.display(description="Tenant")
    def owner(self, obj: Any) -> str:
        return str(self.tenant_of(obj) or "(shared)")

    @admin.display(description="Created")
    def created(self, obj: Any) -> str:
        return format_value(obj.created_at)

    # A row's page

    def page(self, request: HttpRequest, title: str, obj: Any = None, **parts: Any) -> HttpResponse:
        """Render `buttons`, `lead` panels, a `form` and `panels`, or else the given `template`."""
        template = parts.pop("template", "admin/tidings/page.html")
        context = {"title": title, "opts": self.opts, "original": obj, **parts}
        return TemplateResponse(request, template, self.admin_site.each_context(request) | context)

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        def value_of(name: str) -> Any:
            if hasattr(type(self), name):
                return getattr(self, name)(obj)
            return getattr(obj, f"get_{name}_display", lambda: getattr(obj, name))()

        tenant = self.tenant_of(obj)
        values = {name: value_of(name) for name in self.detail_fields}
        return {"tenant": tenant if tenant != obj else None} | values

    def lead_panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        """Panels that come before the form. Those of `panels` come after it."""
        return []

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return []

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        return [
            {
                "label": op.label,
                "url": url_of(self.model, obj.pk, op.name),
                "posts": not op.needs_confirmation,
                "style": op.style,
            }
            for op in self.operations
            if op.when(obj) and self.has_right(request, op.right, obj)
        ]

    def is_in_progress(self, obj: Any) -> bool:
        """Whether the row is still changing, so that its page should reload by itself."""
        return False

    def row_page(self, request: HttpRequest, obj: Any, **parts: Any) -> HttpResponse:
        # Read before the panels, so that the page never stops reloading while they are out of date.
        in_progress = self.is_in_progress(obj)
        is_named = str(obj) != Model.__str__(obj)
        response = self.page(
            request,
            str(obj) if is_named else capfirst(str(self.opts.verbose_name)),
            obj if is_named else None,
            buttons=self.buttons(request, obj),
            lead=[
                Panel("", facts=facts(self.summary(request, obj))),
                *self.lead_panels(request, obj),
            ],
            panels=self.panels(request, obj),
            **parts,
        )
        if in_progress:
            response["Refresh"] = "2"
        return response

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        obj = self.find_row(request, object_id)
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
        if self.export_fields:
            own.append(self.route("export/", self.export_view, "export"))
        return own + super().get_urls()

    def route(self, pattern: str, view: Any, page: str, **arguments: Any) -> Any:
        """A URL pattern that needs a login. `url_of` finds it by `page`."""
        name = f"{self.opts.app_label}_{self.opts.model_name}_{page}"
        return path(pattern, self.admin_site.admin_view(view), arguments, name=name)

    def operation_view(self, request: Any, object_id: str, operation: Operation) -> HttpResponse:
        obj = self.find_row(request, object_id, operation.right)
        back = url_of(self.model, obj.pk)
        schema = (operation.schema or Strict)(context=self.serializer_context(self.tenant_of(obj)))
        form, result = Form(schema).fill({}), None
        if request.method == "POST":
            data, run = form.posted_values(request.POST), getattr(self, operation.name)
            result = form.run(lambda: run(request, obj, schema.run_validation(data)))
        if isinstance(result, str):
            messages.success(request, result)
            return redirect(back)
        form_parts = {"form": form, "submit": operation.label, "warning": operation.warning}
        parts = {} if result and not operation.keeps_form else form_parts
        title = f"{operation.label}: {obj}"
        if result and not self.model.objects.filter(pk=obj.pk).exists():
            obj, back = None, url_of(self.model)
        return self.page(request, title, obj, heading=title, panels=result, back=back, **parts)

    def serializer_context(self, tenant: Tenant | None) -> dict[str, Any]:
        if tenant is None:
            return {"tenant_id": None}
        return {"tenant_id": tenant.pk, "phone_region": tenant.phone_region}
