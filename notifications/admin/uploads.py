"""Uploads: choose a file, see its bad rows, start it, watch it, cancel it."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from channels_app.whatsapp.catalogue import get_catalogue
from notifications.admin import upload_progress
from notifications.content.catalogue import template_pins
from notifications.models import Upload
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.uploads import lifecycle, progress
from notifications.uploads.serializers import SEND_ONLY_FIELDS, NewUploadSerializer
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Select, Text
from tenants.admin.display import Panel, facts, link, table, url_of
from tenants.admin.forms import Form, tenant_control
from tenants.admin.operations import Operation
from tenants.api.serializers import Strict
from tenants.models import Tenant

ROWS_PER_PAGE = 100
# The form shows these fields, and collapses the others.
MAIN_FIELDS = ("file", "topic", "channel", "template", "category")


class FileControl(Text):
    template = "admin/uploads/file.html"


def _has_no_bad_rows(upload: Upload) -> bool:
    return upload.status == UploadStatus.CHECKED and not upload.bad


def _has_some_bad_rows(upload: Upload) -> bool:
    return upload.status == UploadStatus.CHECKED and 0 < upload.bad < upload.rows


def _has_something_to_stop(upload: Any) -> bool:
    return lifecycle.can_cancel(upload) and (upload.has_waiting or not upload.ended_at)


@admin.register(Upload)
class UploadAdmin(ScopedAdmin):
    deferred_fields = ("options", "pin", "columns")
    list_display = ("filename", "owner", "kind", "state", "rows", "bad", "processed", "uploaded")
    list_filter = ("kind", "status")
    detail_fields = ("state", "detail", "kind", "uploaded", "ended_at")
    operations = (
        Operation(
            "start",
            "Start",
            when=_has_no_bad_rows,
            warning="Every row is imported or sent.",
            style="primary",
        ),
        Operation(
            "skip_and_start",
            "Start without the bad rows",
            when=_has_some_bad_rows,
            warning="The good rows are imported or sent, and the bad ones are left out.",
            style="primary",
        ),
        Operation(
            "cancel",
            "Cancel",
            when=_has_something_to_stop,
            warning="No more rows are processed, and pending deliveries are cancelled. "
            "Recipients that were already imported stay.",
        ),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return progress.with_outcomes(super().get_queryset(request))

    @admin.display(description="Status")
    def state(self, upload: Upload) -> str:
        return upload_progress.status_badge(upload)

    def uploaded(self, upload: Upload) -> str:
        return self.created(upload)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_right(request, Right.EDIT)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        tenants = rights.tenants_with_right(request, Right.EDIT)
        slugs = list(tenants.values_list("slug", flat=True))
        slug = request.GET.get("tenant") or (slugs[0] if len(slugs) == 1 else "")
        kind = request.GET.get("kind", "")
        if slug in slugs and kind in UploadKind.values:
            return self._file_page(request, tenants.get(slug=slug), UploadKind(kind))
        if request.method == "POST":
            raise PermissionDenied
        form = Form(Strict())
        form.controls["tenant"] = tenant_control(slugs)
        kinds = dict(UploadKind.choices)
        form.controls["kind"] = Select(label="What to do with it", choices=kinds, required=True)
        parts = {"form": form.fill({"tenant": slug}), "submit": "Continue", "get": True}
        title = "Upload a file"
        return self.page(request, title, heading=title, back=url_of(Upload), **parts)

    def _file_page(self, request: HttpRequest, tenant: Tenant, kind: UploadKind) -> HttpResponse:
        schema = NewUploadSerializer(context=self.serializer_context(tenant))
        form = _upload_form(schema, tenant, kind)
        if request.method == "POST":
            data = form.posted_values(request.POST) | {"kind": kind.value}
            data |= {"file": request.FILES["file"]} if "file" in request.FILES else {}
            author = self.author(request, tenant)
            upload = form.run(
                lambda: lifecycle.create(tenant.pk, schema.run_validation(data), author)
            )
            if upload:
                return redirect(url_of(Upload, upload.pk))
        others = [each for name, each in form.controls.items() if name not in MAIN_FIELDS]
        return self.page(
            request,
            f"{kind.label}: {tenant}",
            template="admin/uploads/add.html",
            form=form,
            main_fields=[form.controls[name] for name in MAIN_FIELDS if name in form.controls],
            other_fields=others,
            is_expanded=any(each.is_open() for each in others),
            back=url_of(Upload),
        )

    def summary(self, request: HttpRequest, obj: Any) -> dict[str, Any]:
        values = super().summary(request, obj)
        if obj.kind == UploadKind.SEND and obj.status == UploadStatus.DONE:
            values["all_queued_at"] = values.pop("ended_at")
        return values

    def is_in_progress(self, obj: Any) -> bool:
        return upload_progress.is_in_progress(obj)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        columns = [(column["header"], column["read_as"]) for column in obj.columns]
        return [
            *upload_progress.progress_panels(obj),
            *([_bad_rows_panel(request, obj)] if obj.bad else []),
            table("Columns", ("In the file", "Read as"), columns),
            *([Panel("Options", facts=given)] if (given := facts(obj.options)) else []),
        ]

    def start(self, request: HttpRequest, upload: Upload, data: Any, skip: bool = False) -> str:
        lifecycle.start(upload, self.author(request, upload.tenant), skip_bad_rows=skip)
        return f"{upload} has started."

    def skip_and_start(self, request: HttpRequest, upload: Upload, data: Any) -> str:
        return self.start(request, upload, data, skip=True)

    def cancel(self, request: HttpRequest, upload: Upload, data: Any) -> str:
        lifecycle.cancel(upload, self.author(request, upload.tenant))
        if upload.status in (UploadStatus.DONE, UploadStatus.FAILED):
            return "Nothing was left to cancel."
        return f"{upload} is {upload.status}."


def _upload_form(schema: Any, tenant: Tenant, kind: UploadKind) -> Form:
    form = Form(schema)
    controls = form.controls
    controls["file"] = FileControl(label="File", help=controls["file"].help, required=True)
    controls["channel"].required = True
    for name, catalogue in (("template", template_pins), ("whatsapp_template", get_catalogue)):
        keys = sorted(catalogue(tenant.pk, tenant.version))
        controls[name] = Select(label=controls[name].label, choices={key: key for key in keys})
    controls["parameters"] = Text(label="Parameters", help=controls["parameters"].help)
    for name in ("kind", *(("topic",) if kind == UploadKind.SEND else SEND_ONLY_FIELDS)):
        del controls[name]
    return form.fill({})


def _bad_rows_panel(request: HttpRequest, upload: Upload) -> Panel:
    after = request.GET.get("after", "")[:9]
    later = lifecycle.bad_rows(upload).filter(number__gt=int(after) if after.isdecimal() else 0)
    rows = list(later[: ROWS_PER_PAGE + 1])
    causes = [
        (row.number, error["field"], error["message"])
        for row in rows[:ROWS_PER_PAGE]
        for error in row.errors
    ]
    more = link(f"?after={rows[-2].number}", "Next bad rows") if rows[ROWS_PER_PAGE:] else ""
    return table("Bad rows", ("Row", "Column", "Cause"), causes, more=more)
