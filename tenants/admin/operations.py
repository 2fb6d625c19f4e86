"""The buttons on a row's page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tenants.access import Right


@dataclass(frozen=True, slots=True)
class Operation:
    """Runs the admin's method `name(request, obj, data)`, and only on a POST.

    The method returns a sentence, or panels for a page of their own. An APIException that it
    raises is shown to the user.
    """

    name: str
    label: str
    right: Right = Right.EDIT
    when: Callable[[Any], Any] = lambda obj: True
    # With either of these, the button first leads to a page that asks.
    warning: str = ""
    schema: Any = None
    # Whether its form stays above its result, for another go.
    repeats: bool = False

    @property
    def asks(self) -> bool:
        return bool(self.warning or self.schema)
