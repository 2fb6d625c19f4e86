"""Uploads: choose a file, see its bad rows, start it, watch it, cancel it."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from channels_app.whatsapp.catalogue import catalogue_of
from notifications.content.catalogue import pins_of
from notifications.models import Upload
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.uploads import control
from notifications.uploads.serializers import SEND_ONLY, NewUploadSerializer
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Select, Text
from tenants.admin.display import Panel, badge, facts, link, table, url_of
from tenants.admin.forms import Form
from tenants.admin.operations import Operation
from tenants.api.serializers import Strict
from tenants.models import Tenant

ROWS_A_PAGE = 100
MOVING = (UploadStatus.CHECKING, UploadStatus.RUNNING, UploadStatus.CANCELLING)
TONES = {**dict.fromkeys(MOVING, "wait"), UploadStatus.DONE: "good"}
# The form shows these at once, and folds the rest away.
USUAL = ("file", "topic", "channel", "template", "category")


class FileBox(Text):
    template = "admin/uploads/file.html"


def _is_clean(upload: Upload) -> bool:
    return upload.status == UploadStatus.CHECKED and not upload.bad


def _is_mixed(upload: Upload) -> bool:
    return upload.status == UploadStatus.CHECKED and 0 < upload.bad < upload.rows


@admin.register(Upload)
class UploadAdmin(ScopedAdmin):
    heavy = ("options", "pin", "columns")
    list_display = ("filename", "owner", "kind", "state", "rows", "bad", "processed", "uploaded")
    list_filter = ("kind", "status")
    details = ("state", "detail", "kind", "uploaded", "ended_at")
    operations = (
        Operation("start", "Start", when=_is_clean, warning="Every row is imported or sent."),
        Operation(
            "skip_and_start",
            "Start without the bad rows",
            when=_is_mixed,
            warning="The good rows are imported or sent, and the bad ones are left out.",
        ),
        Operation(
            "cancel",
            "Cancel",
            when=control.can_cancel,
            warning="No further row is taken, and messages that have not started are cancelled. "
            "Recipients that were already imported stay.",
        ),
    )

    @admin.display(description="Status")
    def state(self, upload: Upload) -> str:
        return badge(upload.status, TONES.get(UploadStatus(upload.status), ""))

    def uploaded(self, upload: Upload) -> str:
        return self.created(upload)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, Right.EDIT)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        tenants = rights.tenants_with(request, Right.EDIT)
        slugs = {slug: slug for slug in tenants.values_list("slug", flat=True)}
        slug = request.GET.get("tenant") or (next(iter(slugs)) if len(slugs) == 1 else "")
        kind = request.GET.get("kind", "")
        if slug in slugs and kind in UploadKind.values:
            return self._file_page(request, tenants.get(slug=slug), UploadKind(kind))
        if request.method == "POST":
            raise PermissionDenied
        form = Form(Strict())
        form.controls["tenant"] = Select(label="Tenant", choices=slugs, required=True)
        form.controls["kind"] = Select(label="To", choices=dict(UploadKind.choices), required=True)
        asking = {"form": form.show({"tenant": slug}), "submit": "Continue", "get": True}
        title = "Upload a file"
        return self.page(request, title, heading=title, back=url_of(Upload), **asking)

    def _file_page(self, request: HttpRequest, tenant: Tenant, kind: UploadKind) -> HttpResponse:
        schema = NewUploadSerializer(context=self.context(tenant))
        form = _form(schema, tenant, kind)
        if request.method == "POST":
            data = form.given(request.POST) | {"kind": kind.value}
            data |= {"file": request.FILES["file"]} if "file" in request.FILES else {}
            author = self.author(request, tenant)
            made = form.attempt(
                lambda: control.create(tenant.pk, schema.run_validation(data), author)
            )
            if made:
                return redirect(url_of(Upload, made.pk))
        others = [each for name, each in form.controls.items() if name not in USUAL]
        return self.page(
            request,
            f"{kind.label}: {tenant}",
            template="admin/uploads/add.html",
            form=form,
            usual=[form.controls[name] for name in USUAL if name in form.controls],
            others=others,
            unfolded=any(each.is_open() for each in others),
            back=url_of(Upload),
        )

    def is_moving(self, obj: Any) -> bool:
        return obj.status in MOVING

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        columns = [(column["header"], column["read_as"]) for column in obj.columns]
        return [
            _progress(obj),
            *([_bad_rows(request, obj)] if obj.bad else []),
            table("Columns", ("In the file", "Read as"), columns),
            *([Panel("Options", facts=given)] if (given := facts(obj.options)) else []),
        ]

    def start(self, request: HttpRequest, upload: Upload, data: Any, skip: bool = False) -> str:
        control.start(upload, self.author(request, upload.tenant), skip_bad_rows=skip)
        return f"{upload} has started."

    def skip_and_start(self, request: HttpRequest, upload: Upload, data: Any) -> str:
        return self.start(request, upload, data, skip=True)

    def cancel(self, request: HttpRequest, upload: Upload, data: Any) -> str:
        control.cancel(upload, self.author(request, upload.tenant))
        return f"{upload} is {upload.status}."


def _form(schema: Any, tenant: Tenant, kind: UploadKind) -> Form:
    form = Form(schema)
    boxes = form.controls
    boxes["file"] = FileBox(label="File", help=boxes["file"].help, required=True)
    boxes["channel"].required = True
    for name, offered in (("template", pins_of), ("whatsapp_template", catalogue_of)):
        keys = sorted(offered(tenant.pk, tenant.version))
        boxes[name] = Select(label=boxes[name].label, choices={key: key for key in keys})
    boxes["parameters"] = Text(label="Parameters", help=boxes["parameters"].help)
    for name in ("kind", *(("topic",) if kind == UploadKind.SEND else SEND_ONLY)):
        del boxes[name]
    return form.show({})


def _progress(upload: Upload) -> Panel:
    good = upload.rows - upload.bad
    counts = {"rows_checked": upload.rows, "bad_rows": upload.bad}
    if upload.kind == UploadKind.IMPORT:
        counts |= {"created": upload.created, "updated": upload.updated}
    else:
        counts |= {"queued": upload.processed, "cancelled": upload.cancelled}
    shown = {name: f"{count:,}" for name, count in counts.items()}
    if upload.processed or upload.status == UploadStatus.RUNNING:
        bar = '<progress value="{}" max="{}"></progress> {}%'
        shown["progress"] = format_html(bar, upload.processed, good, upload.processed * 100 // good)
    waits = upload.status in (UploadStatus.CHECKING, UploadStatus.CHECKED)
    note = "Nothing is imported or sent until you start it." if waits else ""
    return Panel("Progress", note, facts=facts(shown))


def _bad_rows(request: HttpRequest, upload: Upload) -> Panel:
    after = request.GET.get("after", "")[:9]
    later = control.bad_rows(upload).filter(number__gt=int(after) if after.isdecimal() else 0)
    rows = list(later[: ROWS_A_PAGE + 1])
    causes = [
        (row.number, error["field"], error["message"])
        for row in rows[:ROWS_A_PAGE]
        for error in row.errors
    ]
    more = link(f"?after={rows[-2].number}", "Next bad rows") if rows[ROWS_A_PAGE:] else ""
    return table("Bad rows", ("Row", "Column", "Cause"), causes, more=more)
