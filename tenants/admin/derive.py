"""Which control stands for each kind of serializer field."""

from collections.abc import Callable, Mapping
from typing import Any

from drf_spectacular.drainage import get_override
from rest_framework import serializers
from rest_framework.fields import empty

from tenants.admin import controls
from tenants.admin.controls import Control
from tenants.api.fields import LocalesField, SecondsField
from tenants.api.serializers import SecretField, Whole

# The height of the boxes for long text, by field name.
TALL = {"text": 4, "html": 8, "body": 4, "condition": 2}
WIDE = ("subject", "url", "base_url", "token_url")
LONG = 200
SPELLINGS = {
    "api": "API", "html": "HTML", "id": "ID", "sid": "SID", "sms": "SMS", "ttl": "TTL",
    "url": "URL", "waba": "WABA", "whatsapp": "WhatsApp",
}  # fmt: skip
LOOSE = 'Numbers, true and false keep their type. Quote one to make it text: "007".'


def label_of(name: str) -> str:
    words = " ".join(SPELLINGS.get(word.lower(), word) for word in name.replace("_", " ").split())
    return words[:1].upper() + words[1:]


def children_of(fields: Mapping[str, Any]) -> dict[str, Control]:
    return {name: control_for(field) for name, field in fields.items() if not field.read_only}


def control_for(field: Any) -> Control:
    control = _bare(field)
    if isinstance(field, SecretField):
        control = controls.Secret(box=controls.Text(type="password"))
    return described(control, field)


def secret_for(field: Any) -> controls.Secret:
    """A write-only setting of any shape."""
    box: Control = controls.Text(type="password")
    if isinstance(field, serializers.DictField):
        box = _pairs(lambda: controls.Text(type="password", empty=""))
    elif isinstance(field, serializers.JSONField):
        box = controls.Loose(lines=6, help="Paste the whole file.")
    secret = controls.Secret(box=box)
    described(secret, field)
    return secret


def described(control: Control, field: Any) -> Control:
    control.label = label_of(str(field.label or ""))
    control.help = str(field.help_text or control.help)
    control.required = field.required
    if isinstance(field, SecondsField) and "second" not in f"{control.label}{control.help}".lower():
        control.label += " (seconds)"
    if field.allow_null:
        control.empty = None
    return control


def _bare(field: Any) -> Control:
    if isinstance(field, Whole):
        return _bare(field.schema(many=field.many, context=field.context))
    if isinstance(field, serializers.Serializer):
        return controls.Group(children=children_of(field.fields), empty={})
    if isinstance(field, serializers.ListSerializer | serializers.ListField):
        return _list(field)
    if isinstance(field, serializers.ManyRelatedField | serializers.MultipleChoiceField):
        return controls.Ticks(choices=dict(field.choices), empty=[])
    if isinstance(field, LocalesField):
        return _pairs(lambda: _bare(field.child), "Language", "language")
    if isinstance(field, serializers.DictField) and not _is_untyped(field.child):
        return _pairs(lambda: _bare(field.child))
    if _is_object(field):
        return _pairs(controls.Loose, help=LOOSE)
    return _scalar(field)


def _is_untyped(field: Any) -> bool:
    return type(field) is type(serializers.DictField.child)


def _annotation(field: Any) -> dict[str, Any]:
    """What a custom field tells OpenAPI about itself."""
    schema = get_override(field, "field")
    return schema if isinstance(schema, dict) else {}


def _is_object(field: Any) -> bool:
    is_free = isinstance(field, serializers.DictField | serializers.JSONField)
    return is_free or _annotation(field).get("type") == "object"


def _scalar(field: Any) -> Control:
    if isinstance(field, serializers.BooleanField):
        # Not a switch: inside an optional group, "no" must differ from "not given".
        return controls.Select(choices={True: "Yes", False: "No"}, empty=False)
    choices = {value: value for value in _annotation(field).get("enum", ())}
    if isinstance(field, serializers.ChoiceField):
        choices = dict(field.choices)
    if choices:
        blank = "—" if field.default in (empty, None, "") else f"Default ({field.default})"
        return controls.Select(choices=choices, blank=blank, empty="")
    if isinstance(field, serializers.IntegerField | serializers.FloatField):
        return controls.Text(type="number", empty="")
    is_long = (getattr(field, "max_length", None) or LONG) >= LONG
    lines = TALL.get(field.field_name, 1) if is_long else 1
    return controls.Text(lines=lines, wide=field.field_name in WIDE, empty="")


def _list(field: Any) -> Control:
    child = _bare(field.child)
    if isinstance(child, controls.Select):
        return controls.Ticks(choices=child.choices, empty=[])
    if isinstance(child, controls.Text):
        return controls.Lines(lines=3, help="One a line.", empty=[])
    return controls.Rows(make=lambda: _bare(field.child), empty=[])


def _pairs(
    make: Callable[[], Control], name: str = "Name", noun: str = "entry", help: str = ""
) -> Control:
    def row() -> Control:
        value = make()
        value.label = "" if isinstance(value, controls.Group) else "Value"
        return controls.Group(children={"name": controls.Text(label=name), "value": value})

    return controls.Pairs(make=row, noun=noun, help=help, empty={})
