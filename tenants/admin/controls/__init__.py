"""The controls of the admin's forms. They nest as the data does; the serializer validates."""

from tenants.admin.controls.base import Control
from tenants.admin.controls.containers import Group, KeyValueRows, OneOf, PatchGroup, Rows
from tenants.admin.controls.duration import Duration
from tenants.admin.controls.inputs import (
    Checkboxes,
    JsonOrText,
    Picker,
    Secret,
    Select,
    Switch,
    Text,
    TextList,
)

__all__ = [
    "Checkboxes", "Control", "Duration", "Group", "JsonOrText", "KeyValueRows", "OneOf",
    "PatchGroup", "Picker", "Rows", "Secret", "Select", "Switch", "Text", "TextList",
]  # fmt: skip
