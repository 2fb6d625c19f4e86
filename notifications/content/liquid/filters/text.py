"""The text filters that need a size check, a linear running time or special care with markup."""

import html
import re

from markupsafe import Markup

from ..context import Context
from ..limits import check_items, check_size
from ..values import to_number

# An unclosed tag matches up to the end or the next tag, so no text is scanned twice.
_TAGS = re.compile(
    r"<(script|style)\b.*?(?:</\1\s*+>|\Z)|<!--.*?(?:-->|\Z)|<[a-z/!?][^<>]*+>",
    re.DOTALL | re.IGNORECASE,
)


def strip_newlines(value: str) -> str:
    return value.replace("\r\n", "").replace("\n", "")


def replace(value: str, old: str, new: str = "") -> str:
    if len(new) > len(old):
        check_size(len(value) + value.count(old) * (len(new) - len(old)))
    return value.replace(old, new)


def replace_first(value: str, old: str, new: str = "") -> str:
    return value.replace(old, new, 1)


def replace_last(value: str, old: str, new: str = "") -> str:
    # Searching backwards is quadratic at worst; searching forwards is not.
    return value[::-1].replace(old[::-1], new[::-1], 1)[::-1]


def escape(value: str, *, context: Context) -> str:
    if context.autoescape:
        return Markup.escape(value)
    return html.escape(value).replace("&#x27;", "&#39;")


def escape_once(value: str, *, context: Context) -> str:
    check_size(len(value))
    return escape(html.unescape(str(value)), context=context)


def newline_to_br(value: str, *, context: Context) -> str:
    text = str(Markup.escape(value)) if context.autoescape else value
    text = replace(text.replace("\r\n", "\n"), "\n", "<br />\n")
    return Markup(text) if context.autoescape else text


def strip_html(value: str) -> str:
    return html.unescape(_TAGS.sub("", str(value)))


def truncate(value: str, length: str = "50", ending: str = "...") -> str:
    limit = int(to_number(length))
    return value if len(value) <= limit else value[: max(limit - len(ending), 0)] + ending


def truncatewords(value: str, count: str = "15", ending: str = "...") -> str:
    wanted = max(min(int(to_number(count)), len(value)), 1)
    check_items(min(wanted, len(value) // 2))
    words = value.split(maxsplit=wanted)
    return " ".join(words[:wanted]) + ending if len(words) > wanted else value


def split(value: str, separator: str) -> list[str]:
    if not value or not separator:
        check_items(len(value))
        return list(value)
    if separator == " ":
        check_items(sum(map(value.count, " \t\n")) + 1)
        return value.split()
    check_items(value.count(separator) + 1)
    parts = value.split(separator)
    while parts and not parts[-1]:  # As in Ruby, empty parts at the end are dropped.
        parts.pop()
    return parts
