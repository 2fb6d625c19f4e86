"""Liquid's rules for truth, equality, order and `contains`."""

from collections.abc import Callable, Mapping
from typing import Any

from liquid.builtin.expressions.primitive import Blank, Empty

from .errors import LiquidError
from .limits import check_items
from .values import LISTS, Missing, as_decimal, describe_type, is_number, to_text


def is_absent(value: Any) -> bool:
    return value is None or type(value) is Missing


def is_true(value: Any) -> bool:
    return value is not False and not is_absent(value)


def is_empty(value: Any) -> bool:
    return isinstance(value, (str, *LISTS, Mapping)) and not value


def is_equal(left: Any, right: Any) -> bool:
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


def is_ordered(compare: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    if is_absent(left) or is_absent(right):
        return False
    if is_number(left) and is_number(right):
        return compare(left, right)
    first, second = as_decimal(left), as_decimal(right)
    if first is not None and second is not None:
        return compare(first, second)
    if isinstance(left, str) and isinstance(right, str):
        return compare(left, right)
    raise LiquidError(f"Cannot compare {describe_type(left)} with {describe_type(right)}.")


def contains(container: Any, part: Any) -> bool:
    if is_absent(container) or is_absent(part):
        return False
    if isinstance(container, str):
        return to_text(part) in container
    if isinstance(container, Mapping):
        return isinstance(part, str) and part in container
    if not isinstance(container, LISTS):
        raise LiquidError(f"Cannot look inside {describe_type(container)} with contains.")
    if isinstance(part, bool):
        return any(item is part for item in container)
    if (number := as_decimal(part)) is None:
        return part in container
    check_items(len(container))
    if is_number(part):
        return any(as_decimal(item) == number for item in container)
    return part in container or any(is_number(n) and as_decimal(n) == number for n in container)
