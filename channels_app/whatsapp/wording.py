"""A wording is the content of a WhatsApp template in one language, in a vendor-neutral form.

{"body": "Hi {{1}}.", "examples": {"1": "Ada"}, "footer": "…",
 "header": {"type": "text", "text", "example"} or {"type": "image", "url", "example"},
 "buttons": [{"type": "url", "text", "url", "example"}, {"type": "quick_reply", "text"}]}
"""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

Wording = Mapping[str, Any]

VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}", re.ASCII)
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
MEDIA_TYPES = ("image", "document", "video")
# Meta and Twilio have the same names for the types of button.
VENDOR_BUTTON_TYPES = {"url": "URL", "quick_reply": "QUICK_REPLY", "phone": "PHONE_NUMBER"}
OUR_BUTTON_TYPES = {theirs: ours for ours, theirs in VENDOR_BUTTON_TYPES.items()}


def variables(text: str) -> list[str]:
    return list(dict.fromkeys(VARIABLE.findall(text)))


def variable_text(part: Mapping[str, str]) -> str:
    """The text or URL in which a header or a button may have its one variable."""
    return part.get("text" if part.get("type") == "text" else "url", "")


def variable_name(part: Mapping[str, str]) -> str:
    return next(iter(variables(variable_text(part))), "")


def examples_for(text: str, examples: Mapping[str, str]) -> dict[str, str]:
    """An example for each variable in the text. The default is the variable's name."""
    return {name: examples.get(name) or name for name in variables(text)}


def first_example(text: str, examples: Mapping[str, str]) -> str:
    return next(iter(examples_for(text, examples).values()), "")


def fill(text: str, value: str) -> str:
    """Replace every variable with the same value."""
    return VARIABLE.sub(lambda _: value, text)


def to_one_line(value: str) -> str:
    """Collapse whitespace: WhatsApp rejects a parameter with a newline, tab or run of spaces."""
    return " ".join(value.split())


def button_value(button: Mapping[str, str], value: str) -> str:
    """Percent-encode a URL's variable. A value from Liquid's `url_encode` is not encoded twice."""
    if button["type"] != "url":
        return value
    is_query_value = "={{" in button["url"]
    # Anywhere else, the value may be the rest of the URL, with a path and a query of its own.
    return quote(_LONE_PERCENT.sub("%25", value), safe="%+" if is_query_value else "%+/?&=#")


def is_authentication(wording: Wording) -> bool:
    """Whether it is an authentication template, whose text WhatsApp supplies."""
    return any(button["type"] == "copy_code" for button in wording.get("buttons", ()))


def is_same_message(one: Wording, other: Wording) -> bool:
    """Whether a recipient would see the same message from either."""
    return _visible_content(one) == _visible_content(other)


def _visible_content(wording: Wording) -> Any:
    if is_authentication(wording):
        return "code"
    header = wording.get("header") or {}
    buttons = [
        (part["type"], fill(part.get("text", ""), "*"), fill(part.get("url", ""), "*"))
        for part in wording.get("buttons", ())
    ]
    phones = [button.get("phone") for button in wording.get("buttons", ())]
    title = header.get("type"), fill(header.get("text", ""), "*")
    return wording["body"], wording.get("footer", ""), title, buttons, phones


def without_blanks(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
