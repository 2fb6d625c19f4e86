"""Truth, equality, order and membership."""

from collections.abc import Callable, Mapping
from typing import Any

from liquid.builtin.expressions.primitive import Blank, Empty

from .errors import LiquidError
from .limits import check_items
from .values import LISTS, Missing, as_decimal, is_number, kind_of, to_text


def is_absent(value: Any) -> bool:
    return value is None or type(value) is Missing


def is_true(value: Any) -> bool:
    return value is not False and not is_absent(value)


def is_empty(value: Any) -> bool:
    return isinstance(value, (str, *LISTS, Mapping)) and not value


def equal(left: Any, right: Any) -> bool:
    if type(left) in (Blank, Empty):
        left, right = right, left
    if type(right) is Empty:
        return is_empty(left)
    if type(right) is Blank:
        return not is_true(left) or is_empty(left.strip() if isinstance(left, str) else left)
    if is_absent(left) or is_absent(right):
        return is_absent(left) and is_absent(right)
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if is_number(left) != is_number(right):
        return as_decimal(left) == as_decimal(right)
    return bool(left == right)


def ordered(holds: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    if is_absent(left) or is_absent(right):
        return False
    if is_number(left) and is_number(right):
        return holds(left, right)
    first, second = as_decimal(left), as_decimal(right)
    if first is not None and second is not None:
        return holds(first, second)
    if isinstance(left, str) and isinstance(right, str):
        return holds(left, right)
    raise LiquidError(f"Cannot tell which is greater of {kind_of(left)} and {kind_of(right)}.")


def contains(whole: Any, part: Any) -> bool:
    if is_absent(whole) or is_absent(part):
        return False
    if isinstance(whole, str):
        return to_text(part) in whole
    if isinstance(whole, Mapping):
        return isinstance(part, str) and part in whole
    if not isinstance(whole, LISTS):
        raise LiquidError(f"Cannot look inside {kind_of(whole)} with contains.")
    if isinstance(part, bool) or (number := as_decimal(part)) is None:
        return any(item is part for item in whole) if isinstance(part, bool) else part in whole
    check_items(len(whole))
    if is_number(part):
        return any(as_decimal(item) == number for item in whole)
    return part in whole or any(is_number(item) and as_decimal(item) == number for item in whole)
