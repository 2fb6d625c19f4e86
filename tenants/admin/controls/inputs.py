"""The controls that take one value: text boxes, menus, checkboxes and secrets."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import msgspec
from django.http import QueryDict

from tenants import jsontext
from tenants.admin.controls.base import Control


@dataclass(kw_only=True)
class Text(Control):
    template = "admin/tidings/controls/text.html"
    type: str = "text"
    lines: int = 1
    wide: bool = False
    locked: bool = False
    text: str = ""

    def fill(self, name: str, value: Any) -> Self:
        return self._set_text(name, "" if value is None else self.to_text(value))

    def bind(self, name: str, post: QueryDict) -> Self:
        return self._set_text(name, str(post.get(name, "")))

    def _set_text(self, name: str, text: str) -> Self:
        # Browsers post every line break as CRLF, and drop those in a one-line box.
        self.name, self.text = name, re.sub(r"\r\n?", "\n", text)
        self.lines = max(self.lines, min(self.text.count("\n") + 1, 24))
        return self

    def value(self) -> Any:
        return self.from_text(self.text) if self.text else None

    def to_text(self, value: Any) -> str:
        return str(value)

    def from_text(self, text: str) -> Any:
        return text

    @property
    def field_name(self) -> str:
        return self.name.rpartition(".")[2]


class TextList(Text):
    """A list, one entry a line."""

    def to_text(self, value: Any) -> str:
        return "\n".join(map(str, value))

    def from_text(self, text: str) -> Any:
        return [line.strip() for line in text.split("\n") if line.strip()]


class JsonOrText(Text):
    """Any value. Input that is valid JSON, such as 5 or true, is parsed; other input is text."""

    def to_text(self, value: Any) -> str:
        is_plain = isinstance(value, str) and value and self.from_text(value) == value
        return value if is_plain else msgspec.json.format(jsontext.dumps(value), indent=0)

    def from_text(self, text: str) -> Any:
        try:
            value = jsontext.loads(text)
            json.dumps(value, allow_nan=False)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return text
        return value


@dataclass(kw_only=True)
class Select(Text):
    template = "admin/tidings/controls/select.html"
    choices: dict[Any, str]
    blank: str = "—"

    def from_text(self, text: str) -> Any:
        return next((value for value in self.choices if str(value) == text), text)

    def options(self) -> list[tuple[str, str]]:
        return [(str(value), label) for value, label in self.choices.items()]


@dataclass(kw_only=True)
class Picker(Select):
    """A menu of the keys of other rows. It keeps a stored key whose row is gone."""

    # If set, a choice is offered only while this sibling has one of the choice's `filter_values`.
    filtered_by: str = ""
    filter_values: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def options(self) -> list[tuple[str, str]]:
        is_gone = self.text and self.text not in self.choices
        return super().options() + ([(self.text, f"{self.text} (unavailable)")] if is_gone else [])

    def filter_json(self) -> str:
        if not self.filtered_by:
            return ""
        return json.dumps({"by": self.sibling_name(self.filtered_by), "values": self.filter_values})


class Switch(Text):
    template = "admin/tidings/controls/switch.html"

    def to_text(self, value: Any) -> str:
        return "on" if value else ""

    def value(self) -> Any:
        return bool(self.text)


@dataclass(kw_only=True)
class Checkboxes(Control):
    template = "admin/tidings/controls/checkboxes.html"
    choices: dict[Any, str]
    checked: list[str] = field(default_factory=list)

    def fill(self, name: str, value: Any) -> Self:
        self.name, self.checked = name, [str(each) for each in value or ()]
        return self

    def bind(self, name: str, post: QueryDict) -> Self:
        return self.fill(name, post.getlist(name))

    def value(self) -> Any:
        return [value for value in self.choices if str(value) in self.checked] or None

    def options(self) -> list[tuple[str, str, bool]]:
        return [(str(v), label, str(v) in self.checked) for v, label in self.choices.items()]


@dataclass(kw_only=True)
class Secret(Control):
    """A write-only value. The input is kept outside `box`, so that no page can render it."""

    template = "admin/tidings/controls/secret.html"
    box: Control
    stored: bool = False
    should_remove: bool = False
    typed: Any = field(default=None, repr=False)

    def fill(self, name: str, value: Any) -> Self:
        self.name = name
        self.box.fill(name, None)
        return self

    def bind(self, name: str, post: QueryDict) -> Self:
        self.typed = self.box.bind(name, post).value()
        if self.box.has_errors():
            self.errors.append("Give each name once.")
        self.box.errors.clear()
        self.should_remove = f"{name}:remove" in post
        return self.fill(name, None)

    def value(self) -> Any:
        return self.typed

    def was_typed(self) -> bool:
        return self.typed is not None
