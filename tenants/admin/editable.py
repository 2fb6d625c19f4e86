"""The base admin of configuration. Its forms come from a serializer; `tenants.writes` saves."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from rest_framework.exceptions import APIException

from tenants import writes
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Control, Secret, Select, Text
from tenants.admin.display import Panel, table, url_of
from tenants.admin.field_controls import label_of
from tenants.admin.forms import Form, tenant_control
from tenants.api.problems import error_messages
from tenants.api.serializers import Strict
from tenants.models import AuditEntry, Tenant
from tenants.models.keys import digest_of

# The value of the tenant choice that means "no tenant".
NO_TENANT = "*"
MAX_HISTORY_ROWS = 200


def secrets_panel(secrets: Mapping[str, str]) -> Panel:
    note = "Copy it now: it is not shown again."
    return Panel("Shown once", note, copyable=[(label_of(k), v) for k, v in secrets.items()])


def _only_choice(select: Select) -> str:
    """The only choice, or "". A shared row does not count, because the add form links to it."""
    choices = [value for value in select.choices if value != NO_TENANT] or [*select.choices]
    return choices[0] if len(choices) == 1 else ""


def _draft_key(request: HttpRequest) -> str:
    """The name under which `drafts.js` keeps this page's unsaved changes."""
    return digest_of(f"{request.user.pk} {request.get_full_path()}")[:16]


def _forget_draft(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    response.set_cookie("saved_draft", _draft_key(request), max_age=60, path="/admin/")
    return response


class EditableAdmin(ScopedAdmin):
    serializer: ClassVar[Any]
    # If set, an operator may create a row with no tenant. `shared_label` names that choice.
    shared_serializer: ClassVar[Any] = None
    shared_label: ClassVar[str] = "Shared: for the tenants it is granted to"
    add_shared_label: ClassVar[str] = "Add a shared one instead"
    edit_right: ClassVar[Right] = Right.EDIT
    # Help texts that replace the API's, by field name.
    help_texts: ClassVar[Mapping[str, str]] = {}
    # Fields that the form disables, in addition to the serializer's `immutable_fields`.
    locked_fields: ClassVar[Sequence[str]] = ()
    # The add form's initial values, in addition to the model's defaults.
    initial_values: ClassVar[Mapping[str, Any]] = {}
    remove_label: ClassVar[str] = "Delete"
    remove_warning: ClassVar[str] = "This cannot be undone."
    # The template of the box beside the form that shows the result of `preview_draft`.
    preview_template: ClassVar[str] = ""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_right(request, self.edit_right)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_right(request, self.edit_right, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(self.remove_label) and self.has_right(request, self.edit_right, obj)

    # Hooks for subclasses

    def serializer_for(self, tenant: Tenant | None, obj: Any = None, **options: Any) -> Any:
        serializer = self.serializer if tenant else self.shared_serializer or self.serializer
        return serializer(obj, context=self.serializer_context(tenant), **options)

    def choices_before_add(self, request: HttpRequest) -> dict[str, Select]:
        """The choices that the user must make before the add form can be built."""
        if self.tenant_path == "pk":  # Tenants and users belong to no tenant.
            return {}
        slugs = rights.tenants_with_right(request, self.edit_right).values_list("slug", flat=True)
        control = tenant_control(slugs)
        if self.shared_serializer and rights.is_operator(request):
            control.choices[NO_TENANT] = self.shared_label
        return {"tenant": control}

    def form_values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        """The form's initial values. On the add form, the URL's query may set `link_filters`."""
        if schema.instance:
            return dict(schema.data)
        fields = [field for field in self.opts.fields if field.has_default()]
        defaults = {field.name: field.default for field in fields if not callable(field.default)}
        linked = {name: request.GET[name] for name in self.link_filters if name in request.GET}
        return {**defaults, **self.initial_values, **linked}

    def adjust_controls(
        self, controls: dict[str, Control], values: dict[str, Any], obj: Any
    ) -> None:
        """Replace or drop controls, before they are filled."""

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Iterable[str]]:
        """Values to suggest in text inputs, by input name."""
        return {}

    def new_secrets(self, saved: Any) -> Mapping[str, str]:
        """What the page after a save shows once."""
        return {}

    def audit_filter(self, obj: Any) -> Q:
        return Q(subject=str(obj))

    def preview_context(self, tenant: Tenant | None) -> dict[str, Any]:
        return {}

    def preview_draft(self, request: HttpRequest, tenant: Any, obj: Any, data: Any) -> list[Panel]:
        """Panels that show what the unsaved form would do."""
        raise PermissionDenied

    def write(self, request: HttpRequest, tenant: Tenant | None, obj: Any, data: Any) -> Any:
        schema = self.serializer_for(tenant, obj, data=data, partial=obj is not None)
        schema.context["operator"] = rights.is_operator(request)
        return writes.save(schema, self.author(request, tenant))

    # Pages

    def build_form(self, request: HttpRequest, tenant: Tenant | None, obj: Any = None) -> Form:
        schema = self.serializer_for(tenant, obj)
        form, values = Form(schema), self.form_values(request, schema)
        for name, control in form.controls.items():
            control.help = self.help_texts.get(name, control.help)
            is_immutable = schema.fields[name].source in schema.immutable_fields
            if obj and (is_immutable or name in self.locked_fields):
                form.controls[name] = Text(label=control.label, locked=True)
            elif obj and isinstance(control, Secret):
                control.stored = control.required = True
        self.adjust_controls(form.controls, values, obj)
        return form.fill(values)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        title, back = f"Add {self.opts.verbose_name}", url_of(self.model)
        choices = self.choices_before_add(request)
        chosen = {name: request.GET.get(name) or _only_choice(c) for name, c in choices.items()}
        if not all(chosen[name] in select.choices for name, select in choices.items()):
            if request.method == "POST":
                raise PermissionDenied
            form = Form(Strict())
            form.controls.update(choices)
            parts = {"form": form.fill(chosen), "submit": "Continue", "get": True}
            return self.page(request, title, heading=title, back=back, **parts)
        tenant = Tenant.objects.filter(slug=chosen.get("tenant", NO_TENANT)).first()
        form = self.build_form(request, tenant)
        if "_preview" in request.POST:
            return self._preview_page(request, tenant, None, form)
        if request.method == "POST":
            data = form.posted_values(request.POST)
            if "_restore" not in request.POST and (
                saved := form.run(lambda: self.write(request, tenant, None, data))
            ):
                return _forget_draft(request, self._saved_response(request, saved))
        heading = f"{title} to {tenant}" if tenant else title
        parts = self._form_context(request, form, tenant)
        if tenant and NO_TENANT in choices["tenant"].choices:
            url = url_of(self.model, page="add", **chosen | {"tenant": NO_TENANT})
            parts["buttons"] = [{"label": self.add_shared_label, "url": url}]
        return self.page(request, title, heading=heading, back=back, **parts)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        is_post = request.method == "POST"
        obj = self.find_row(request, object_id, self.edit_right if is_post else self.view_right)
        tenant = self.tenant_of(obj)
        form = self.build_form(request, tenant, obj)
        if "_preview" in request.POST:
            return self._preview_page(request, tenant, obj, form)
        if not self.has_change_permission(request, obj):
            return self.row_page(request, obj, form=form)
        form.track_changes(request.POST)
        if is_post:
            form.posted_values(request.POST)
            if "_restore" not in request.POST and (
                response := form.run(lambda: self._save_changes(request, tenant, obj, form))
            ):
                return _forget_draft(request, response)
        return self.row_page(request, obj, **self._form_context(request, form, tenant))

    def _save_changes(
        self, request: HttpRequest, tenant: Tenant | None, obj: Any, form: Form
    ) -> HttpResponse:
        # Under the tenant's lock, so that no other save comes between the merge and the write.
        with writes.config_transaction(tenant.pk if tenant else None):
            writes.reload(obj)
            if not (data := form.changes_to(self.build_form(request, tenant, obj).values())):
                transaction.set_rollback(True)
                messages.info(request, "Nothing was changed.")
                return redirect(url_of(self.model, obj.pk))
            saved = self.write(request, tenant, obj, data)
        return self._saved_response(request, saved)

    def _form_context(
        self, request: HttpRequest, form: Form, tenant: Tenant | None
    ) -> dict[str, Any]:
        return {
            "form": form,
            "submit": "Save",
            "draft_key": _draft_key(request),
            "suggestions": self.suggestions(tenant).items(),
            "preview_template": self.preview_template,
            **self.preview_context(tenant),
        }

    def _preview_page(
        self, request: HttpRequest, tenant: Any, obj: Any, form: Form
    ) -> HttpResponse:
        if request.POST["_preview"] == "summaries":
            return JsonResponse(dict(form.root.bind("", request.POST).summaries()))
        parts: dict[str, Any] = {}
        try:
            draft = form.posted_values(request.POST)
            parts["panels"] = self.preview_draft(request, tenant, obj, draft)
        except APIException as error:
            parts["problems"] = list(error_messages(error))
        return render(request, "admin/tidings/preview_result.html", parts)

    def _saved_response(self, request: HttpRequest, saved: Any) -> HttpResponse:
        obj = saved.instance
        messages.success(request, f"Saved the {self.opts.verbose_name} {obj}.")
        back = url_of(self.model, obj.pk)
        # Secrets are shown in this response, so that no session or cookie ever stores them.
        if secrets := self.new_secrets(saved):
            return self.page(request, str(obj), obj, panels=[secrets_panel(secrets)], back=back)
        return redirect(back)

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        buttons = super().buttons(request, obj)
        buttons.append({"label": "History", "url": url_of(self.model, obj.pk, "history")})
        if self.has_delete_permission(request, obj):
            url = url_of(self.model, obj.pk, "delete")
            buttons.append({"label": self.remove_label, "url": url, "style": "danger"})
        return buttons

    def delete_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        obj = self.find_row(request, object_id, self.edit_right)
        if not self.has_delete_permission(request, obj):
            raise PermissionDenied
        tenant, form = self.tenant_of(obj), Form(Strict())
        title, back = f"{self.remove_label} {obj}", url_of(self.model, obj.pk)
        if request.method == "POST":
            author = self.author(request, tenant)
            form.run(lambda: writes.remove(self.serializer_for(tenant, obj), author))
            if not form.root.has_errors():
                messages.success(request, f"{title}: done.")
                return redirect(url_of(self.model))
        parts = {"form": form, "submit": self.remove_label, "warning": self.remove_warning}
        return self.page(request, title, obj, heading=f"{title}?", back=back, **parts)

    def history_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        obj = self.find_row(request, object_id)
        entries = AuditEntry.objects.filter(
            self.audit_filter(obj), tenant=self.tenant_of(obj), kind=self.opts.verbose_name
        )
        columns = ("created_at", "actor", "action", "fields")
        rows = entries.order_by("-pk").values_list(*columns)[:MAX_HISTORY_ROWS]
        history = table("History", ("When", "Who", "What", "Fields"), rows)
        back = url_of(self.model, obj.pk)
        return self.page(request, f"History of {obj}", obj, panels=[history], back=back)
