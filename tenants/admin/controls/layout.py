"""Arranges a group's controls on the page. Nothing here affects their values."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from tenants.admin.controls.base import Control


@dataclass(frozen=True, slots=True)
class Conditional:
    """Wraps a control that has `shown_if`. In the browser, `controls.js` shows and hides it."""

    template: ClassVar[str] = "admin/tidings/controls/conditional.html"
    control: Control
    siblings: Mapping[str, Control]

    def is_shown(self) -> bool:
        """A control with a value is always shown, because a hidden one is not posted."""
        applies = all(
            (self.siblings[key].value() or "") in values
            for key, values in self.control.shown_if.items()
        )
        return applies or self.control.value() is not None or self.control.has_errors()

    def condition_json(self) -> str:
        conditions = self.control.shown_if.items()
        return json.dumps({self.control.sibling_name(key): values for key, values in conditions})


@dataclass(frozen=True, slots=True)
class Section:
    """Controls that are folded away until the user opens them, or one has an error."""

    template: ClassVar[str] = "admin/tidings/controls/group.html"
    label: str
    controls: list[Control | Conditional]
    is_open: bool


def arrange(controls: list[Control], siblings: Mapping[str, Control]) -> list[Any]:
    """The controls that have no section, and then each section."""

    def wrapped(section: str) -> list[Control | Conditional]:
        members = [control for control in controls if control.section == section]
        return [Conditional(each, siblings) if each.shown_if else each for each in members]

    titles = dict.fromkeys(control.section for control in controls if control.section)
    with_errors = {each.section for each in controls if each.section and each.has_errors()}
    return [
        *wrapped(""),
        *(Section(title, wrapped(title), title in with_errors) for title in titles),
    ]
