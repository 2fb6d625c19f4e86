"""The parts of a form. They nest as the data does, and leave validation to the serializer."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from django.http import QueryDict


def _folded(path: str) -> str:
    """An error names a language in its usual spelling: `pt-BR` for a typed `pt_br`."""
    return path.lower().replace("_", "-")


@dataclass(kw_only=True)
class Control:
    template: ClassVar[str]
    label: str = ""
    help: str = ""
    required: bool = False
    # What is sent to say that the field has been cleared.
    empty: Any = None
    name: str = ""
    errors: list[str] = field(default_factory=list)

    def show(self, name: str, value: Any) -> Self:
        """Fill it with a stored value."""
        raise NotImplementedError

    def take(self, name: str, post: QueryDict) -> Self:
        """Fill it with what was posted."""
        raise NotImplementedError

    def value(self) -> Any:
        """As the API would be sent it; None if blank."""
        raise NotImplementedError

    def value_or_empty(self) -> Any:
        value = self.value()
        return self.empty if value is None else value

    def parts(self) -> Iterable[tuple[str, "Control"]]:
        """The controls inside, each with its step in an error's path."""
        return ()

    def blame(self, path: str, message: str) -> None:
        """Put an error at `.steps[0].channel`, or as near to there as the form goes."""
        for step, part in self.parts():
            rest = path[len(step) :]
            if _folded(path).startswith(_folded(step)) and rest[:1] in ("", ".", "["):
                return part.blame(rest, message)
        return self.errors.append(f"{path.lstrip('.')}: {message}" if path else message)

    def has_errors(self) -> bool:
        return bool(self.errors) or any(part.has_errors() for _, part in self.parts())

    def is_open(self) -> bool:
        return self.required or self.value() is not None or self.has_errors()


@dataclass(kw_only=True)
class Text(Control):
    template = "admin/console/controls/text.html"
    type: str = "text"
    lines: int = 1
    wide: bool = False
    locked: bool = False
    text: str = ""

    def show(self, name: str, value: Any) -> Self:
        return self._fill(name, "" if value is None else self.spell(value))

    def take(self, name: str, post: QueryDict) -> Self:
        return self._fill(name, str(post.get(name, "")))

    def _fill(self, name: str, text: str) -> Self:
        # Browsers post every line break as CRLF, and drop those in a one-line box.
        self.name, self.text = name, re.sub(r"\r\n?", "\n", text)
        self.lines = max(self.lines, min(self.text.count("\n") + 1, 24))
        return self

    def value(self) -> Any:
        return self.read(self.text) if self.text else None

    def spell(self, value: Any) -> str:
        return str(value)

    def read(self, text: str) -> Any:
        return text

    @property
    def leaf(self) -> str:
        return self.name.rpartition(".")[2]


class Lines(Text):
    """A list, one entry a line."""

    def spell(self, value: Any) -> str:
        return "\n".join(map(str, value))

    def read(self, text: str) -> Any:
        return [line.strip() for line in text.split("\n") if line.strip()]


class Loose(Text):
    """Any value: what reads as JSON, such as 5 or true, is that; the rest is text."""

    def spell(self, value: Any) -> str:
        is_plain = isinstance(value, str) and value and self.read(value) == value
        return value if is_plain else json.dumps(value, ensure_ascii=False)

    def read(self, text: str) -> Any:
        try:
            value = json.loads(text)
            json.dumps(value, allow_nan=False)
        except (ValueError, RecursionError):
            return text
        return value


@dataclass(kw_only=True)
class Select(Text):
    template = "admin/console/controls/select.html"
    choices: dict[Any, str]
    blank: str = "—"

    def read(self, text: str) -> Any:
        return next((value for value in self.choices if str(value) == text), text)

    def options(self) -> list[tuple[str, str]]:
        return [(str(value), label) for value, label in self.choices.items()]


class Switch(Text):
    template = "admin/console/controls/switch.html"

    def spell(self, value: Any) -> str:
        return "on" if value else ""

    def value(self) -> Any:
        return bool(self.text)


@dataclass(kw_only=True)
class Ticks(Control):
    template = "admin/console/controls/ticks.html"
    choices: dict[Any, str]
    ticked: list[str] = field(default_factory=list)

    def show(self, name: str, value: Any) -> Self:
        self.name, self.ticked = name, [str(each) for each in value or ()]
        return self

    def take(self, name: str, post: QueryDict) -> Self:
        return self.show(name, post.getlist(name))

    def value(self) -> Any:
        return [value for value in self.choices if str(value) in self.ticked] or None

    def options(self) -> list[tuple[str, str, bool]]:
        return [(str(v), label, str(v) in self.ticked) for v, label in self.choices.items()]


@dataclass(kw_only=True)
class Secret(Control):
    """Write-only. What is typed is held apart from `box`, so that no page can repeat it."""

    template = "admin/console/controls/secret.html"
    box: Control
    stored: bool = False
    removing: bool = False
    typed: Any = field(default=None, repr=False)

    def show(self, name: str, value: Any) -> Self:
        self.name = name
        self.box.show(name, None)
        return self

    def take(self, name: str, post: QueryDict) -> Self:
        self.typed = self.box.take(name, post).value()
        self.errors += ["Give each name once."] if self.box.has_errors() else []
        self.box.errors.clear()
        self.removing = f"{name}:remove" in post
        return self.show(name, None)

    def value(self) -> Any:
        return self.typed

    def was_typed(self) -> bool:
        return self.typed is not None


@dataclass(kw_only=True)
class Group(Control):
    template = "admin/console/controls/group.html"
    children: dict[str, Control]

    def _inside(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def show(self, name: str, value: Any) -> Self:
        self.name = name
        for key, child in self.children.items():
            child.show(self._inside(key), (value or {}).get(key))
        return self

    def take(self, name: str, post: QueryDict) -> Self:
        self.name = name
        for key, child in self.children.items():
            if not getattr(child, "locked", False):
                child.take(self._inside(key), post)
        return self

    def value(self) -> Any:
        values = {key: child.value() for key, child in self.children.items()}
        return {key: value for key, value in values.items() if value is not None} or None

    def parts(self) -> Iterable[tuple[str, Control]]:
        return ((f".{key}", child) for key, child in self.children.items())

    def controls(self) -> list[Control]:
        """The optional groups, which fold away, come last."""
        return sorted(
            self.children.values(),
            key=lambda c: type(c) is Group and bool(c.label) and not c.required,
        )


class Patch(Group):
    """Merged into what is stored: a blank removes a setting, but keeps a secret."""

    def value(self) -> Any:
        return {
            key: child.value()
            for key, child in self.children.items()
            if not isinstance(child, Secret) or child.was_typed() or child.removing
        }


@dataclass(kw_only=True)
class OneOf(Group):
    """A value that has one of several shapes. `shape_of` names the child for a stored one."""

    template = "admin/console/controls/one_of.html"
    shape_of: Callable[[Any], str]
    shape: str = ""

    def show(self, name: str, value: Any) -> Self:
        self.shape = self.shape_of(value)
        return super().show(name, {self.shape: value})

    def take(self, name: str, post: QueryDict) -> Self:
        shape = str(post.get(name))
        self.shape = shape if shape in self.children else self.shape_of(None)
        return super().take(name, post)

    def value(self) -> Any:
        return self.children[self.shape].value()

    def parts(self) -> Iterable[tuple[str, Control]]:
        return [("", self.children[self.shape])]

    def shapes(self) -> list[tuple[str, Control]]:
        return list(self.children.items())


@dataclass(kw_only=True)
class Rows(Control):
    """A list. Each row posts its id under the list's name, which gives the order."""

    template = "admin/console/controls/rows.html"
    make: Callable[[], Control]
    noun: str = "entry"
    rows: list[Control] = field(default_factory=list)

    def show(self, name: str, value: Any) -> Self:
        self.name = name
        self.rows = [self.make().show(f"{name}.{n}", row) for n, row in enumerate(value or ())]
        return self

    def take(self, name: str, post: QueryDict) -> Self:
        self.name = name
        ids = filter(str.isdigit, dict.fromkeys(post.getlist(name)))
        self.rows = [self.make().take(f"{name}.{n}", post) for n in ids]
        return self

    def _filled(self) -> list[Control]:
        return [row for row in self.rows if row.value() is not None]

    def value(self) -> Any:
        return [row.value() for row in self._filled()] or None

    def parts(self) -> Iterable[tuple[str, Control]]:
        return ((f"[{n}]", row) for n, row in enumerate(self._filled()))

    @property
    def token(self) -> str:
        """Stands for the id of a row that the browser adds. Each depth has its own."""
        return f"__{self.name.count('.')}__"

    def numbered(self) -> list[tuple[str, Control]]:
        return [(row.name.rpartition(".")[2], row) for row in self.rows]

    def new_row(self) -> Control:
        return self.make().show(f"{self.name}.{self.token}", None)


class Pairs(Rows):
    """A mapping. Each row is a group of `name` and `value`."""

    def show(self, name: str, value: Any) -> Self:
        return super().show(name, [{"name": k, "value": v} for k, v in (value or {}).items()])

    def take(self, name: str, post: QueryDict) -> Self:
        names = [key for key, _ in super().take(name, post)._pairs()]
        if "" in names or len(set(names)) < len(names):
            self.errors.append("Give each entry a name of its own.")
        return self

    def _pairs(self) -> list[tuple[str, Control]]:
        rows: list[Any] = self._filled()
        return [(row.children["name"].text.strip(), row.children["value"]) for row in rows]

    def value(self) -> Any:
        return {key: control.value_or_empty() for key, control in self._pairs()} or None

    def parts(self) -> Iterable[tuple[str, Control]]:
        return ((f".{key}", control) for key, control in self._pairs())
