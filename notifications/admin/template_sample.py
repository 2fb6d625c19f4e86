"""The sample in a template's form, which is saved with the template."""

from typing import Any, Self

import msgspec
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from notifications.content.samples import StoredSampleField
from tenants import jsontext
from tenants.admin.controls import Text
from tenants.admin.field_controls import control_for


def format_json(value: Any) -> str:
    return msgspec.json.format(jsontext.dumps(value))


class Json(Text):
    """JSON whose numbers keep their text, so that 19.90 is previewed as it would be sent."""

    def bind(self, name: str, post: QueryDict) -> Self:
        try:
            super().bind(name, post)
            jsontext.loads(self.text.strip() or "null")
        except (msgspec.DecodeError, RecursionError) as error:
            self.errors.append(f"This is not valid JSON. {error}.")
        return self

    def to_text(self, value: Any) -> str:
        return format_json(value)

    def from_text(self, text: str) -> Any:
        return text if self.errors else jsontext.loads(text.strip() or "null")


def sample_control() -> Any:
    group: Any = control_for(StoredSampleField())
    # A required group is always open.
    group.label, group.required = "Sample", True
    group.children["data"] = Json(
        label="Event's data", lines=4, help='As JSON, such as {"order": 1042}.'
    )
    group.children["events"] = Json(
        label="A digest's events",
        lines=2,
        help='A list with the data of each, such as [{"order": 1}, {"order": 2}].'
        " If it has any, the sample is a digest.",
    )
    group.children["recipient"].children["data"] = Json(label="Data", lines=2, help="As JSON.")
    return group


def posted_sample(post: QueryDict) -> dict[str, Any]:
    group = sample_control().bind("sample", post)
    boxes = [*group.children.values(), *group.children["recipient"].children.values()]
    if errors := {box.name: box.errors for box in boxes if box.errors}:
        raise ValidationError(errors)
    try:
        return StoredSampleField().run_validation(group.value() or {})
    except ValidationError as error:
        raise ValidationError({"sample": error.detail}) from None
