"""Converts a Liquid value to text, JSON or a number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import msgspec

from tenants.jsontext import ExactNumber

from .errors import LiquidError
from .limits import check_number

LISTS = (list, tuple, range)
MAPPINGS = (dict, Mapping)  # The concrete type first: it is far quicker to test.
_NUMERIC = re.compile(r"\s*+[+-]?(?:\d++\.?+\d*+|\.\d++)(?:[eE][+-]?\d{1,15})?\s*+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Missing:
    """The value of a variable that does not exist. `path` is its name as the template wrote it."""

    path: str


def require_defined(value: Any) -> Any:
    if type(value) is Missing:
        raise LiquidError(f"The variable {value.path} is missing.", "missing_variable")
    return value


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if require_defined(value) is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, LISTS):
        return ", ".join(to_json(v) if isinstance(v, LISTS) else to_text(v) for v in value)
    return to_json(value) if isinstance(value, Mapping) else str(value)


def _encodable(value: Any) -> Any:
    if isinstance(value, ExactNumber):
        return msgspec.Raw(value.text)
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, range) else "".join(str(value))


_encoder = msgspec.json.Encoder(enc_hook=_encodable)


def to_json(value: Any) -> str:
    return _encoder.encode(value).decode()


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_decimal(value: Any) -> Decimal | None:
    """The exact value of a number or a numeric string."""
    if is_number(value) or (isinstance(value, str) and _NUMERIC.fullmatch(value)):
        return Decimal(str(value))
    return None


def to_number(value: Any) -> int | float:
    """Converts to a number of bounded size. As in any Liquid, null and empty text count as zero."""
    if not is_number(value):
        if require_defined(value) is None or value == "":
            return 0
        if not isinstance(value, str) or not _NUMERIC.fullmatch(value):
            raise LiquidError(f"The template needs a number, but was given {describe_type(value)}.")
        check_number(float(value))
        value = int(value) if value.strip().lstrip("+-").isdigit() else float(value)
    check_number(value)
    return value if isinstance(value, int) else float(value)


def describe_type(value: Any) -> str:
    if isinstance(value, bool):
        return "a boolean"
    if is_number(value):
        return "a number"
    if isinstance(value, str):
        return "text"
    return "a list" if isinstance(value, LISTS) else "an object"
