"""An admin form that is built from a serializer's fields."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Self

import yaml
from django.core.exceptions import BadRequest
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError

from tenants.admin import merge
from tenants.admin.controls import Control, Group, Select, Switch
from tenants.admin.display import Panel, format_value
from tenants.admin.field_controls import controls_for, copy_field_options, label_of
from tenants.api.problems import field_errors

CONFLICT = "Someone else changed this after you opened the page. Both values are shown above."
NOT_SAVED = "Nothing was saved. Save again to keep your value, or change it first."


class OnlyChoice(Select):
    """A hidden menu. Its value is its first choice, unless a link has given another."""

    template = "admin/tidings/controls/hidden.html"

    def fill(self, name: str, value: Any) -> Self:
        return super().fill(name, value if value in self.choices else next(iter(self.choices)))


def tenant_control(slugs: Iterable[str]) -> Select:
    choices = {slug: slug for slug in slugs}
    kind = OnlyChoice if len(choices) == 1 else Select
    return kind(label="Tenant", choices=choices, required=True)


def _as_text(value: Any) -> str:
    if value is merge.MISSING or value in (None, "", [], {}):
        return "(empty)"
    if isinstance(value, list | dict):
        # Through JSON, because YAML refuses subclasses of the plain types, such as ExactNumber.
        plain = json.loads(json.dumps(value, default=str))
        return yaml.safe_dump(plain, allow_unicode=True, sort_keys=False)
    return value if isinstance(value, str) else format_value(value)


class Form:
    def __init__(self, schema: Any) -> None:
        self.root = Group(children=controls_for(schema.fields))
        for name, field in schema.fields.items():
            if isinstance(field, serializers.BooleanField) and not field.read_only:
                self.controls[name] = copy_field_options(Switch(), field)
        # In a form that edits a row: the fingerprint of the values that its page first showed.
        self.loaded: dict[str, Any] = {}
        self.conflicts: list[merge.Conflict] = []

    @property
    def controls(self) -> dict[str, Control]:
        return self.root.children

    def fill(self, values: dict[str, Any]) -> "Form":
        self.root.fill("", values)
        return self

    def posted_values(self, post: QueryDict) -> dict[str, Any]:
        """The posted values, without the blank ones."""
        return self.root.bind("", post).value() or {}

    def values(self) -> dict[str, Any]:
        return {name: control.value_or_empty() for name, control in self.controls.items()}

    def track_changes(self, post: QueryDict) -> None:
        """Note what the author started from: the posted fingerprint, or else the filled values."""
        try:
            self.loaded = dict(json.loads(str(post.get("_loaded", "{}"))))
        except (TypeError, ValueError, RecursionError):
            raise BadRequest from None
        self.loaded = self.loaded or merge.fingerprint(self.values())

    def loaded_json(self) -> str:
        return json.dumps(self.loaded)

    def changes_to(self, stored: dict[str, Any]) -> dict[str, Any]:
        """The fields that the author changed, merged with their stored values."""
        merged, self.conflicts = merge.merge(self.loaded, self.values(), stored)
        for conflict in self.conflicts:
            merge.acknowledge(self.loaded, conflict)
        if self.conflicts:
            raise ValidationError({".".join(each.path): CONFLICT for each in self.conflicts})
        before, after = merge.fingerprint(stored), merge.fingerprint(merged)
        return {name: value for name, value in merged.items() if after[name] != before.get(name)}

    def conflict_panels(self) -> list[Panel]:
        return [
            Panel(
                "Changed by someone else: " + ", ".join(map(label_of, each.path)),
                NOT_SAVED,
                texts=[("Their value", _as_text(each.stored)), ("Yours", _as_text(each.posted))],
            )
            for each in self.conflicts
        ]

    def run(self, work: Callable[[], Any]) -> Any:
        """Return `work()`. If the form has errors or `work` raises one, show it and return None."""
        try:
            return None if self.root.has_errors() else work()
        except ValidationError as error:
            for path, message in field_errors(error.detail):
                self.root.add_error(f".{path}" if path else "", message)
        except APIException as error:
            self.root.errors.append(str(error.detail))
        return None
