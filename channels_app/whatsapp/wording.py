"""One language of a WhatsApp template, in a form that belongs to no vendor.

{"body": "Hi {{1}}.", "examples": {"1": "Ada"}, "footer": "…",
 "header": {"type": "text", "text", "example"} or {"type": "image", "url", "example"},
 "buttons": [{"type": "url", "text", "url", "example"}, {"type": "quick_reply", "text"}]}
"""

import re
from collections.abc import Mapping
from typing import Any

Wording = Mapping[str, Any]

VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}", re.ASCII)
MEDIA = ("image", "document", "video")


def variables(text: str) -> list[str]:
    return list(dict.fromkeys(VARIABLE.findall(text)))


def pattern(part: Mapping[str, str]) -> str:
    """Where a header or a button may hold its one variable."""
    return part.get("text" if part.get("type") == "text" else "url", "")


def variable(part: Mapping[str, str]) -> str:
    return next(iter(variables(pattern(part))), "")


def fill(text: str, value: str) -> str:
    """Put one value in the place of every variable."""
    return VARIABLE.sub(lambda _: value, text)


def one_line(value: str) -> str:
    """WhatsApp refuses a parameter with a newline, a tab or a run of spaces."""
    return " ".join(value.split())


def is_code(wording: Wording) -> bool:
    """Whether it is an authentication template, whose words WhatsApp supplies."""
    return any(button["type"] == "copy_code" for button in wording.get("buttons", ()))


def reads_alike(one: Wording, other: Wording) -> bool:
    """Whether a recipient would see the same message from either."""
    return _visible(one) == _visible(other)


def _visible(wording: Wording) -> Any:
    if is_code(wording):
        return "code"
    header = wording.get("header") or {}
    parts = [
        (part["type"], fill(part.get("text", ""), "*"), fill(part.get("url", ""), "*"))
        for part in wording.get("buttons", ())
    ]
    phones = [button.get("phone") for button in wording.get("buttons", ())]
    title = header.get("type"), fill(header.get("text", ""), "*")
    return wording["body"], wording.get("footer", ""), title, parts, phones


def without_blanks(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
