"""The admin of what can be configured: forms from its serializer, writes by `tenants.writes`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from rest_framework.exceptions import APIException

from tenants import writes
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Control, Secret, Select, Text
from tenants.admin.derive import label_of
from tenants.admin.display import Panel, table, url_of
from tenants.admin.forms import Form
from tenants.api.problems import field_errors
from tenants.api.serializers import Strict
from tenants.models import AuditEntry, Tenant

# Chosen in place of a tenant's slug.
NO_TENANT = "*"
MOST_HISTORY = 200


def shown_once(secrets: Mapping[str, str]) -> Panel:
    note = "Copy it now: it is not shown again."
    return Panel("Shown once", note, texts=[(label_of(k), v) for k, v in secrets.items()])


class EditableAdmin(ScopedAdmin):
    serializer: ClassVar[Any]
    # If set, an operator may make one that has no tenant, and this is what the choice is called.
    shared_serializer: ClassVar[Any] = None
    shared_label: ClassVar[str] = "Shared: for the tenants it is granted to"
    edits: ClassVar[Right] = Right.EDIT
    # Help for fields, where the API's would not suit a form.
    hints: ClassVar[Mapping[str, str]] = {}
    # Fields that cannot be changed, beside the serializer's `fixed`.
    locked: ClassVar[Sequence[str]] = ()
    # What a new one's form starts with, beside the model's defaults.
    starts_with: ClassVar[Mapping[str, Any]] = {}
    remove_label: ClassVar[str] = "Delete"
    remove_warning: ClassVar[str] = "This cannot be undone."
    # The box beside the form, in which a draft is tried by `try_out`.
    trial_template: ClassVar[str] = ""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.allows(request, self.edits)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, self.edits, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(self.remove_label) and self.allows(request, self.edits, obj)

    # What a subclass may refine

    def schema(self, tenant: Tenant | None, obj: Any = None, **options: Any) -> Any:
        kind = self.serializer if tenant else self.shared_serializer or self.serializer
        return kind(obj, context=self.context(tenant), **options)

    def questions(self, request: HttpRequest) -> dict[str, Select]:
        """What must be chosen before a new one's form can be made."""
        slugs = rights.tenants_with(request, self.edits).values_list("slug", flat=True)
        choices = {slug: slug for slug in slugs}
        if self.shared_serializer and rights.is_operator(request):
            choices[NO_TENANT] = self.shared_label
        return {"tenant": Select(label="Tenant", choices=choices, required=True)}

    def values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        """What the form shows at first. A link may fill in a new one's plain fields."""
        if schema.instance:
            return dict(schema.data)
        fields = [field for field in self.opts.fields if field.has_default()]
        defaults = {field.name: field.default for field in fields if not callable(field.default)}
        linked = {name: request.GET[name] for name in self.linked_by if name in request.GET}
        return {**defaults, **self.starts_with, **linked}

    def refine(self, controls: dict[str, Control], values: dict[str, Any], obj: Any) -> None:
        """Replace or drop controls, before they are filled."""

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Iterable[str]]:
        """What to offer in the text boxes that have these names."""
        return {}

    def made_secrets(self, saved: Any) -> Mapping[str, str]:
        return {}

    def audited_as(self, obj: Any) -> Q:
        return Q(subject=str(obj))

    def trial_context(self, tenant: Tenant | None) -> dict[str, Any]:
        return {}

    def try_out(self, request: HttpRequest, tenant: Any, obj: Any, data: Any) -> list[Panel]:
        """What the unsaved form would do."""
        raise PermissionDenied

    def write(self, request: HttpRequest, tenant: Tenant | None, obj: Any, data: Any) -> Any:
        schema = self.schema(tenant, obj, data=data, partial=obj is not None)
        return writes.save(schema, self.author(request, tenant))

    # Pages

    def build_form(self, request: HttpRequest, tenant: Tenant | None, obj: Any = None) -> Form:
        schema = self.schema(tenant, obj)
        form, values = Form(schema), self.values(request, schema)
        for name, control in form.controls.items():
            control.help = self.hints.get(name, control.help)
            if obj and (name in self.locked or schema.fields[name].source in schema.fixed):
                form.controls[name] = Text(label=control.label, locked=True)
            elif obj and isinstance(control, Secret):
                control.stored = control.required = True
        self.refine(form.controls, values, obj)
        return form.show(values)

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        title, back = f"Add {self.opts.verbose_name}", url_of(self.model)
        if (answers := self._answers(request, asking := Form(Strict()))) is None:
            if request.method == "POST":
                raise PermissionDenied
            return self.page(
                request, title, heading=title, form=asking, submit="Continue", get=True, back=back
            )
        tenant = Tenant.objects.filter(slug=answers.get("tenant", NO_TENANT)).first()
        form = self.build_form(request, tenant)
        if "_trial" in request.POST:
            return self._tried(request, tenant, None, form)
        if request.method == "POST":
            data = form.given(request.POST)
            if saved := form.attempt(lambda: self.write(request, tenant, None, data)):
                return self._saved(request, saved)
        heading = f"{title} to {tenant}" if tenant else title
        return self.page(request, title, heading=heading, back=back, **self._editing(form, tenant))

    def _answers(self, request: HttpRequest, asking: Form) -> dict[str, str] | None:
        """The answers to `questions`; or None, with the questions put in `asking`."""
        questions = self.questions(request)
        answers = {
            name: request.GET.get(name) or (len(ask.choices) == 1 and next(iter(ask.choices))) or ""
            for name, ask in questions.items()
        }
        asking.controls.update(questions)
        asking.show(answers)
        return answers if all(answers[n] in ask.choices for n, ask in questions.items()) else None

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        is_post = request.method == "POST"
        obj = self.find(request, object_id, self.edits if is_post else self.sees)
        tenant = self.tenant_of(obj)
        form = self.build_form(request, tenant, obj)
        if "_trial" in request.POST:
            return self._tried(request, tenant, obj, form)
        if is_post:
            if not (data := form.changes(request.POST)) and not form.root.has_errors():
                messages.info(request, "Nothing was changed.")
                return redirect(url_of(self.model, obj.pk))
            if saved := form.attempt(lambda: self.write(request, tenant, obj, data)):
                return self._saved(request, saved)
        if not self.has_change_permission(request, obj):
            return self.row_page(request, obj, form=form)
        return self.row_page(request, obj, **self._editing(form, tenant))

    def _editing(self, form: Form, tenant: Tenant | None) -> dict[str, Any]:
        parts = {"form": form, "submit": "Save", "suggestions": self.suggestions(tenant).items()}
        return parts | {"trial_template": self.trial_template} | self.trial_context(tenant)

    def _tried(self, request: HttpRequest, tenant: Any, obj: Any, form: Form) -> HttpResponse:
        parts: dict[str, Any] = {}
        try:
            parts["panels"] = self.try_out(request, tenant, obj, form.given(request.POST))
        except APIException as error:
            parts["problems"] = [": ".join(filter(None, e)) for e in field_errors(error.detail)]
        return render(request, "admin/console/trial.html", parts)

    def _saved(self, request: HttpRequest, saved: Any) -> HttpResponse:
        obj = saved.instance
        messages.success(request, f"Saved the {self.opts.verbose_name} {obj}.")
        back = url_of(self.model, obj.pk)
        # In this very response, so that a secret never rests in a session or a cookie.
        if secrets := self.made_secrets(saved):
            return self.page(request, str(obj), obj, panels=[shown_once(secrets)], back=back)
        return redirect(back)

    def buttons(self, request: HttpRequest, obj: Any) -> list[dict[str, Any]]:
        buttons = super().buttons(request, obj)
        buttons.append({"label": "History", "url": url_of(self.model, obj.pk, "history")})
        if self.has_delete_permission(request, obj):
            url = url_of(self.model, obj.pk, "delete")
            buttons.append({"label": self.remove_label, "url": url, "danger": True})
        return buttons

    def delete_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        obj = self.find(request, object_id, self.edits)
        if not self.has_delete_permission(request, obj):
            raise PermissionDenied
        tenant, form = self.tenant_of(obj), Form(Strict())
        title, back = f"{self.remove_label} {obj}", url_of(self.model, obj.pk)
        if request.method == "POST":
            form.attempt(
                lambda: writes.remove(self.schema(tenant, obj), self.author(request, tenant))
            )
            if not form.root.has_errors():
                messages.success(request, f"{title}: done.")
                return redirect(url_of(self.model))
        asking = {"form": form, "submit": self.remove_label, "warning": self.remove_warning}
        return self.page(request, title, obj, heading=f"{title}?", back=back, **asking)

    def history_view(self, request: HttpRequest, object_id: str, *_: Any) -> HttpResponse:
        obj = self.find(request, object_id)
        entries = AuditEntry.objects.filter(
            self.audited_as(obj), tenant=self.tenant_of(obj), kind=self.opts.verbose_name
        )
        columns = ("created_at", "actor", "action", "fields")
        rows = entries.order_by("-pk").values_list(*columns)[:MOST_HISTORY]
        history = table("History", ("When", "Who", "What", "Fields"), rows)
        back = url_of(self.model, obj.pk)
        return self.page(request, f"History of {obj}", obj, panels=[history], back=back)
