"""Wraps every filter: converts its operands first, and checks the size of its result."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from liquid.filter import flatten
from markupsafe import Markup

from ..context import Context
from ..limits import check_items, check_number, check_size
from ..values import LISTS, is_number, to_number, to_text

# Takes the filter's input followed by its arguments, and whether the template is HTML.
Converter = Callable[[list[Any], bool], list[Any]]


class Wrapper:
    def __init__(self, function: Callable[..., Any], convert: Converter) -> None:
        self._function = function
        self._convert = convert
        parameters = inspect.signature(function).parameters
        self._wants_context = "context" in parameters
        self._signature = inspect.Signature(
            [p for name, p in parameters.items() if name not in ("context", "environment")]
        )

    def accepts(self, arguments: int, options: Iterable[str]) -> bool:
        try:
            bound = self._signature.bind(*range(arguments + 1), **dict.fromkeys(options))
        except TypeError:
            return False
        # An operand that is passed by name would not be converted.
        return set(bound.kwargs) == set(options) and len(bound.args) == arguments + 1

    def apply(self, context: Context, values: list[Any], options: dict[str, Any]) -> Any:
        operands = self._convert(values, context.autoescape)
        if self._wants_context:
            options["context"] = context
        result = self._function(*operands, **options)
        if isinstance(result, str):
            # Check only a result that grew, so that a later filter can still cut a long field.
            if not any(isinstance(v, str) and len(v) >= len(result) for v in operands):
                check_size(len(result))
        elif is_number(result) and result is not values[0]:
            check_number(result)
        return result


def as_is(values: list[Any], html: bool) -> list[Any]:
    return values


def as_plain(values: list[Any], html: bool) -> list[Any]:
    """Unescapes markup to plain text, which is escaped again when it is printed."""
    return [value.unescape() if isinstance(value, Markup) else value for value in values]


def as_text(values: list[Any], html: bool) -> list[Any]:
    return [to_text(value) for value in as_plain(values, html)]


def as_short_text(values: list[Any], html: bool) -> list[Any]:
    """Like `as_text` with a size check, for filters that need many times their input's memory."""
    texts = as_text(values, html)
    check_size(len(texts[0]))
    return texts


def as_markup(values: list[Any], html: bool) -> list[Any]:
    """Converts to text. If any operand is markup, escapes the others so that they can be joined."""
    texts = [to_text(value) for value in values]
    if html and any(isinstance(text, Markup) for text in texts):
        return [Markup.escape(text) for text in texts]
    return [str(text) for text in texts]


def as_number(values: list[Any], html: bool) -> list[Any]:
    return [to_number(value) for value in values]


def as_list(values: list[Any], html: bool) -> list[Any]:
    value, *arguments = as_plain(values, html)
    if not isinstance(value, LISTS):
        value = [] if value is None else [value]
    check_items(len(value))
    items = flatten(value)
    check_items(len(items))
    return [items, *arguments]
