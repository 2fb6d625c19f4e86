"""Builds the form control for each kind of serializer field."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from drf_spectacular.drainage import get_override
from rest_framework import serializers
from rest_framework.fields import empty

from tenants.admin import controls
from tenants.admin.controls import Control
from tenants.api.fields import LocalesField, SecondsField
from tenants.api.serializers import NestedObjectField, SecretField

# The height in lines of long text inputs, by field name.
LINES_BY_FIELD = {"text": 4, "html": 8, "body": 4, "condition": 2}
WIDE_FIELDS = ("subject", "url", "base_url", "token_url")
MIN_LONG_TEXT_LENGTH = 200
LABEL_WORDS = {
    "api": "API", "html": "HTML", "id": "ID", "oauth": "OAuth", "sid": "SID", "sms": "SMS",
    "ttl": "TTL", "url": "URL", "waba": "WABA", "whatsapp": "WhatsApp",
}  # fmt: skip
JSON_OR_TEXT_HELP = 'Numbers, true and false keep their type. Quote one to make it text: "007".'
TIME_HELP = "With its UTC offset, such as 2030-01-31 09:00 +03:00."
C = TypeVar("C", bound=Control)


def label_of(name: str) -> str:
    words = " ".join(LABEL_WORDS.get(word.lower(), word) for word in name.replace("_", " ").split())
    return words[:1].upper() + words[1:]


def controls_for(fields: Mapping[str, Any]) -> dict[str, Control]:
    return {name: control_for(field) for name, field in fields.items() if not field.read_only}


def control_for(field: Any) -> Control:
    if isinstance(field, SecretField):
        return secret_control_for(field)
    return copy_field_options(_unlabelled_control(field), field)


def secret_control_for(field: Any) -> controls.Secret:
    """The control for a write-only setting of any type."""
    box: Control = controls.Text(type="password")
    if isinstance(field, serializers.DictField):
        box = _mapping_control(lambda: controls.Text(type="password", empty=""))
    elif isinstance(field, serializers.JSONField):
        box = controls.JsonOrText(lines=6, help="Paste the whole file.")
    return copy_field_options(controls.Secret(box=box), field)


def copy_field_options(control: C, field: Any) -> C:
    control.label = label_of(str(field.label or ""))
    control.help = str(field.help_text or control.help)
    control.required = field.required
    if isinstance(field, SecondsField):
        control.help = field.help_without_unit
        control.label = "Period" if field.field_name == "seconds" else control.label
    if field.allow_null:
        control.empty = None
    return control


def _unlabelled_control(field: Any) -> Control:
    if isinstance(field, NestedObjectField):
        return _unlabelled_control(field.schema(many=field.many, context=field.context))
    if isinstance(field, serializers.Serializer):
        return controls.Group(children=controls_for(field.fields), empty={})
    if isinstance(field, serializers.ListSerializer | serializers.ListField):
        return _list_control(field)
    if isinstance(field, serializers.ManyRelatedField | serializers.MultipleChoiceField):
        return controls.Checkboxes(choices=dict(field.choices), empty=[])
    if isinstance(field, LocalesField):
        return _mapping_control(lambda: _unlabelled_control(field.child), "Language", "language")
    # A DictField that declares no child has DRF's default child, which accepts any value.
    is_dict = isinstance(field, serializers.DictField)
    if is_dict and type(field.child) is not type(serializers.DictField.child):
        return _mapping_control(lambda: _unlabelled_control(field.child))
    is_json = isinstance(field, serializers.JSONField)
    if is_dict or is_json or _openapi_override(field).get("type") == "object":
        return _mapping_control(controls.JsonOrText, help=JSON_OR_TEXT_HELP)
    return _scalar_control(field)


def _openapi_override(field: Any) -> dict[str, Any]:
    schema = get_override(field, "field")
    return schema if isinstance(schema, dict) else {}


def _scalar_control(field: Any) -> Control:
    if isinstance(field, serializers.BooleanField):
        # Not a switch: inside an optional group, "no" must differ from "not given".
        return controls.Select(choices={True: "Yes", False: "No"}, empty=False)
    choices = {value: value for value in _openapi_override(field).get("enum", ())}
    if isinstance(field, serializers.ChoiceField):
        choices = dict(field.choices)
    if choices:
        blank = "—" if field.default in (empty, None, "") else f"Default ({field.default})"
        return controls.Select(choices=choices, blank=blank, empty="")
    if isinstance(field, SecondsField):
        limits: Any = {"min_seconds": field.min_value, "max_seconds": field.max_value}
        return controls.Duration(**limits, empty="")
    if isinstance(field, serializers.IntegerField | serializers.FloatField):
        return controls.Text(type="number", empty="")
    if isinstance(field, serializers.DateTimeField):
        return controls.Text(help=TIME_HELP, empty="")
    is_long = (getattr(field, "max_length", None) or MIN_LONG_TEXT_LENGTH) >= MIN_LONG_TEXT_LENGTH
    lines = LINES_BY_FIELD.get(field.field_name, 1) if is_long else 1
    return controls.Text(lines=lines, wide=field.field_name in WIDE_FIELDS, empty="")


def _list_control(field: Any) -> Control:
    child = _unlabelled_control(field.child)
    if isinstance(child, controls.Select):
        return controls.Checkboxes(choices=child.choices, empty=[])
    if isinstance(child, controls.Text):
        return controls.TextList(lines=3, help="One per line.", empty=[])
    return controls.Rows(make=lambda: _unlabelled_control(field.child), empty=[])


def _mapping_control(
    make: Callable[[], Control], name: str = "Name", noun: str = "entry", help: str = ""
) -> Control:
    def row() -> Control:
        value = make()
        value.label = "" if isinstance(value, controls.Group) else "Value"
        return controls.Group(children={"name": controls.Text(label=name), "value": value})

    return controls.KeyValueRows(make=row, noun=noun, help=help, empty={})
