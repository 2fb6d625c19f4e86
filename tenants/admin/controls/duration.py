"""The control for a number of seconds, which is typed in any unit."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Self

from django.http import QueryDict

from tenants.admin.controls.inputs import Text

UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 24 * 3600}
DEFAULT_UNIT = "minutes"
_AMOUNT = re.compile(r"[0-9]{1,12}(\.[0-9]{1,12})?|\.[0-9]{1,12}")


def _in_largest_unit(seconds: int) -> tuple[int, str]:
    """Uses only a unit that leaves no remainder, so that nothing is rounded."""
    exact = [unit for unit, size in UNITS.items() if seconds % size == 0]
    unit = exact[-1] if seconds else "seconds"
    return seconds // UNITS[unit], unit


def format_duration(seconds: int) -> str:
    amount, unit = _in_largest_unit(seconds)
    return f"{amount:,} {unit.removesuffix('s') if amount == 1 else unit}"


@dataclass(kw_only=True)
class Duration(Text):
    template = "admin/tidings/controls/duration.html"
    units: ClassVar[tuple[str, ...]] = tuple(UNITS)
    min_seconds: int
    max_seconds: int
    unit: str = DEFAULT_UNIT

    def fill(self, name: str, value: Any) -> Self:
        amount, self.unit = (None, DEFAULT_UNIT) if value is None else _in_largest_unit(value)
        return super().fill(name, amount)

    def bind(self, name: str, post: QueryDict) -> Self:
        unit = str(post.get(f"{name}:unit"))
        self.unit = unit if unit in UNITS else "seconds"
        super().bind(name, post)
        # The serializer's own errors would give the limits in seconds.
        if self.value() is not None and not self._is_valid():
            limits = f"{format_duration(self.min_seconds)} to {format_duration(self.max_seconds)}"
            self.errors.append(f"Give a number, for {limits} in whole seconds.")
        return self

    def _is_valid(self) -> bool:
        seconds = self.value()
        return isinstance(seconds, int) and self.min_seconds <= seconds <= self.max_seconds

    def from_text(self, text: str) -> Any:
        """The seconds. Other text keeps its unit, so that no serializer takes it for seconds."""
        if not (amount := text.strip()):
            return None
        if _AMOUNT.fullmatch(amount) and (seconds := Fraction(amount) * UNITS[self.unit]) % 1 == 0:
            return int(seconds)
        return f"{amount} {self.unit}"
