"""The base class of the controls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from django.http import QueryDict


def _normalise_path(path: str) -> str:
    """Errors name a locale in its normal form: `pt-BR` where the user typed `pt_br`."""
    return path.lower().replace("_", "-")


@dataclass(kw_only=True)
class Control:
    template: ClassVar[str]
    label: str = ""
    help: str = ""
    required: bool = False
    # The value that the serializer gets when the field is cleared.
    empty: Any = None
    name: str = ""
    errors: list[str] = field(default_factory=list)
    # It is shown only while each of these siblings has one of the listed values.
    shown_if: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Siblings with the same section are folded away together, under this title.
    section: str = ""

    def fill(self, name: str, value: Any) -> Self:
        """Fill it with a stored value."""
        raise NotImplementedError

    def bind(self, name: str, post: QueryDict) -> Self:
        """Fill it with what was posted."""
        raise NotImplementedError

    def value(self) -> Any:
        """The value as the API accepts it, or None if the control is blank."""
        raise NotImplementedError

    def value_or_empty(self) -> Any:
        value = self.value()
        return self.empty if value is None else value

    def nested_controls(self) -> Iterable[tuple[str, "Control"]]:
        """The nested controls, each with its segment of an error's path."""
        return ()

    def summaries(self) -> Iterator[tuple[str, str]]:
        """The name and the summary of each nested row that has one."""
        for _, control in self.nested_controls():
            yield from control.summaries()

    def sibling_name(self, key: str) -> str:
        parent, dot, _ = self.name.rpartition(".")
        return f"{parent}{dot}{key}"

    def add_error(self, path: str, message: str) -> None:
        """Add an error to the control at a path like `.steps[0].channel`, or its nearest parent."""
        for segment, control in self.nested_controls():
            rest = path[len(segment) :]
            is_prefix = _normalise_path(path).startswith(_normalise_path(segment))
            if is_prefix and rest[:1] in ("", ".", "["):
                control.add_error(rest, message)
                return
        self.errors.append(f"{path.lstrip('.')}: {message}" if path else message)

    def has_errors(self) -> bool:
        return bool(self.errors) or any(c.has_errors() for _, c in self.nested_controls())

    def is_open(self) -> bool:
        return self.required or self.value() is not None or self.has_errors()
