"""A form made from a serializer."""

from collections.abc import Callable
from typing import Any

from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError

from tenants.admin.controls import Control, Group, Switch
from tenants.admin.derive import children_of, described
from tenants.api.problems import field_errors


class Form:
    def __init__(self, schema: Any) -> None:
        self.root = Group(children=children_of(schema.fields))
        for name, field in schema.fields.items():
            if isinstance(field, serializers.BooleanField) and not field.read_only:
                self.controls[name] = described(Switch(), field)

    @property
    def controls(self) -> dict[str, Control]:
        return self.root.children

    def show(self, values: dict[str, Any]) -> "Form":
        self.root.show("", values)
        return self

    def given(self, post: QueryDict) -> dict[str, Any]:
        """Every field that is not blank."""
        return self.root.take("", post).value() or {}

    def changes(self, post: QueryDict) -> dict[str, Any]:
        """Only the fields that differ from what is shown, so that the audit log names those."""
        before = {name: control.value_or_empty() for name, control in self.controls.items()}
        self.root.take("", post)
        after = {name: control.value_or_empty() for name, control in self.controls.items()}
        return {name: value for name, value in after.items() if value != before[name]}

    def attempt(self, work: Callable[[], Any]) -> Any:
        """What `work` returns; or None, with what it refused shown at the right fields."""
        try:
            return None if self.root.has_errors() else work()
        except ValidationError as error:
            for path, message in field_errors(error.detail):
                self.root.blame(f".{path}" if path else "", message)
        except APIException as error:
            self.root.errors.append(str(error.detail))
        return None
