"""Declares a button on a row's admin page, and the method that it runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from tenants.access import Right


@dataclass(frozen=True, slots=True)
class Operation:
    """Runs the admin's method `name(request, obj, data)`, and only on a POST.

    The method returns a message, or panels for a result page. An APIException that it
    raises is shown to the user.
    """

    name: str
    label: str
    right: Right = Right.EDIT
    when: Callable[[Any], Any] = lambda obj: True
    # With a warning or a schema, the button first opens a confirmation page.
    warning: str = ""
    schema: Any = None
    # Whether the form stays above the result, so that the user can run it again.
    keeps_form: bool = False
    # "primary" marks the page's next step, and "danger" an action that destroys or blocks.
    style: Literal["", "primary", "danger"] = ""

    @property
    def needs_confirmation(self) -> bool:
        return bool(self.warning or self.schema)
