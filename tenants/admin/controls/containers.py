"""The controls that hold other controls: groups and lists."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from django.http import QueryDict

from tenants.admin.controls.base import Control
from tenants.admin.controls.inputs import Secret
from tenants.admin.controls.layout import arrange


@dataclass(kw_only=True)
class Group(Control):
    template = "admin/tidings/controls/group.html"
    children: dict[str, Control]

    def _child_name(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def fill(self, name: str, value: Any) -> Self:
        self.name = name
        for key, child in self.children.items():
            child.fill(self._child_name(key), (value or {}).get(key))
        return self

    def bind(self, name: str, post: QueryDict) -> Self:
        self.name = name
        for key, child in self.children.items():
            if not getattr(child, "locked", False):
                child.bind(self._child_name(key), post)
        return self

    def value(self) -> Any:
        values = {key: child.value() for key, child in self.children.items()}
        return {key: value for key, value in values.items() if value is not None} or None

    def nested_controls(self) -> Iterable[tuple[str, Control]]:
        return ((f".{key}", child) for key, child in self.children.items())

    def controls(self) -> list[Any]:
        """The children in display order: optional groups, which can collapse, come last."""
        ordered = sorted(
            self.children.values(),
            key=lambda c: type(c) is Group and bool(c.label) and not c.required,
        )
        return arrange(ordered, self.children)


class PatchGroup(Group):
    """A group that is merged into the stored value. A blank removes a setting, but not a secret."""

    def value(self) -> Any:
        return {
            key: child.value()
            for key, child in self.children.items()
            if not isinstance(child, Secret) or child.was_typed() or child.should_remove
        }

    def is_open(self) -> bool:
        return self.required or super().value() is not None or self.has_errors()


@dataclass(kw_only=True)
class OneOf(Group):
    """A value that has one of several shapes. `shape_of` names the child for a stored one."""

    template = "admin/tidings/controls/one_of.html"
    shape_of: Callable[[Any], str]
    shape: str = ""

    def fill(self, name: str, value: Any) -> Self:
        self.shape = self.shape_of(value)
        return super().fill(name, {self.shape: value})

    def bind(self, name: str, post: QueryDict) -> Self:
        shape = str(post.get(name))
        self.shape = shape if shape in self.children else self.shape_of(None)
        return super().bind(name, post)

    def value(self) -> Any:
        return self.children[self.shape].value()

    def nested_controls(self) -> Iterable[tuple[str, Control]]:
        return [("", self.children[self.shape])]

    def shapes(self) -> list[tuple[str, Control]]:
        return list(self.children.items())


@dataclass(kw_only=True)
class Rows(Control):
    """A list. Each row posts its id under the list's name, which gives the order."""

    template = "admin/tidings/controls/rows.html"
    make: Callable[[], Control]
    noun: str = "entry"
    # Makes a line of HTML from a row's value, which may be incomplete or invalid.
    summarise: Callable[[Any], str] | None = None
    rows: list[Control] = field(default_factory=list)

    def fill(self, name: str, value: Any) -> Self:
        self.name = name
        self.rows = [self.make().fill(f"{name}.{n}", row) for n, row in enumerate(value or ())]
        return self

    def bind(self, name: str, post: QueryDict) -> Self:
        self.name = name
        ids = filter(str.isdigit, dict.fromkeys(post.getlist(name)))
        self.rows = [self.make().bind(f"{name}.{n}", post) for n in ids]
        return self

    def _non_blank_rows(self) -> list[Control]:
        return [row for row in self.rows if row.value() is not None]

    def value(self) -> Any:
        return [row.value() for row in self._non_blank_rows()] or None

    def nested_controls(self) -> Iterable[tuple[str, Control]]:
        return ((f"[{n}]", row) for n, row in enumerate(self._non_blank_rows()))

    @property
    def id_placeholder(self) -> str:
        """The placeholder for the id of a row that the browser adds. Each depth has its own."""
        return f"__{self.name.count('.')}__"

    def has_summaries(self) -> bool:
        return self.summarise is not None

    def _summary_of(self, row: Control) -> str:
        return self.summarise(value) if self.summarise and (value := row.value()) else ""

    def summaries(self) -> Iterator[tuple[str, str]]:
        yield from super().summaries()
        yield from ((row.name, summary) for row in self.rows if (summary := self._summary_of(row)))

    def displayed_rows(self) -> list[tuple[str, Control, str]]:
        """Each row, after its id and before its summary."""
        return [(row.name.rpartition(".")[2], row, self._summary_of(row)) for row in self.rows]

    def new_row(self) -> Control:
        return self.make().fill(f"{self.name}.{self.id_placeholder}", None)


class KeyValueRows(Rows):
    """A mapping. Each row is a group of `name` and `value`."""

    def fill(self, name: str, value: Any) -> Self:
        return super().fill(name, [{"name": k, "value": v} for k, v in (value or {}).items()])

    def bind(self, name: str, post: QueryDict) -> Self:
        names = [key for key, _ in super().bind(name, post)._pairs()]
        if "" in names or len(set(names)) < len(names):
            self.errors.append("Give each entry a name of its own.")
        return self

    def _pairs(self) -> list[tuple[str, Control]]:
        rows: list[Any] = self._non_blank_rows()
        return [(row.children["name"].text.strip(), row.children["value"]) for row in rows]

    def value(self) -> Any:
        return {key: control.value_or_empty() for key, control in self._pairs()} or None

    def nested_controls(self) -> Iterable[tuple[str, Control]]:
        return ((f".{key}", control) for key, control in self._pairs())
