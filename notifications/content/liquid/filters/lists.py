"""`default`, and the list filters that python-liquid does not limit, or answers differently."""

from collections.abc import Callable, Iterator
from itertools import compress, count
from operator import not_
from typing import Any

from ..comparisons import is_absent, is_empty, is_true
from ..errors import LiquidError
from ..limits import check_items, check_size
from ..values import LISTS, MAPPINGS, to_json, to_number, to_text


def default(value: Any, fallback: Any = "", *, allow_false: bool = False) -> Any:
    if is_absent(value) or is_empty(value) or (value is False and not allow_false):
        return fallback
    return value


def slice_(value: Any, start: Any, length: Any = 1) -> Any:
    items = value if isinstance(value, LISTS) else to_text(value)
    first, size = _to_integer(start), 1 if length is None else _to_integer(length)
    if first < 0:
        first += len(items)
    return items[first : first + size] if first >= 0 and size > 0 else items[:0]


def _to_integer(value: Any) -> int:
    if value in (None, "") or not isinstance(number := to_number(value), int):
        raise TypeError("slice takes whole numbers")
    return number


def join(items: list[Any], separator: Any = " ") -> str:
    texts, between = [to_text(item) for item in items], to_text(separator)
    check_size(sum(map(len, texts)) + len(between) * (len(texts) - 1))
    return between.join(texts)


def concat(items: list[Any], more: Any) -> list[Any]:
    if not isinstance(more, LISTS):
        raise TypeError("concat takes a list")
    check_items(len(items) + len(more))
    # Measure the JSON: a short list of references to one large object is large once printed.
    check_size(len(to_json(items)) + len(to_json(more)))
    return [*items, *more]


def map_(items: list[Any], key: str) -> list[Any]:
    return [item.get(key) if isinstance(item, MAPPINGS) else None for item in items]


def uniq(items: list[Any], key: str | None = None) -> list[Any]:
    unique: dict[str, Any] = {}
    for item, identity in zip(items, items if key is None else map_(items, key), strict=True):
        unique.setdefault(to_json(identity), item)
    return list(unique.values())


def compact(items: list[Any], key: str | None = None) -> list[Any]:
    return [item for item in items if (item if key is None else _property(item, key)) is not None]


def sort(items: list[Any], key: str | None = None) -> list[Any]:
    try:
        return _nulls_last(items, key, lambda value: value)
    except TypeError:
        raise LiquidError(
            "The filter 'sort' needs values that are all numbers or all text."
        ) from None


def sort_natural(items: list[Any], key: str | None = None) -> list[Any]:
    return _nulls_last(items, key, lambda value: to_text(value).lower())


def _nulls_last(items: list[Any], key: str | None, order: Callable[[Any], Any]) -> list[Any]:
    values = items if key is None else map_(items, key)
    ranks = {index: order(value) for index, value in enumerate(values) if value is not None}
    nulls = [item for item, value in zip(items, values, strict=True) if value is None]
    return [items[index] for index in sorted(ranks, key=ranks.__getitem__)] + nulls


def where(items: list[Any], key: Any, wanted: Any = None) -> list[Any]:
    return list(compress(items, _matches(items, key, wanted)))


def reject(items: list[Any], key: Any, wanted: Any = None) -> list[Any]:
    return list(compress(items, map(not_, _matches(items, key, wanted))))


def find(items: list[Any], key: Any, wanted: Any = None) -> Any:
    return next(compress(items, _matches(items, key, wanted)), None)


def find_index(items: list[Any], key: Any, wanted: Any = None) -> int | None:
    return next(compress(count(), _matches(items, key, wanted)), None)


def has(items: list[Any], key: Any, wanted: Any = None) -> bool:
    return any(_matches(items, key, wanted))


def _matches(items: list[Any], key: Any, wanted: Any) -> Iterator[bool]:
    """Whether each item's property is `wanted`, or else true. Unlike in Python, 0 is not false."""
    values = (_property(item, key) for item in items)
    if wanted is None:
        return map(is_true, values)
    if isinstance(wanted, bool):
        return (value is wanted for value in values)
    return (value == wanted and not isinstance(value, bool) for value in values)


def _property(item: Any, key: Any) -> Any:
    if key is None or item is None:
        return None
    if isinstance(item, MAPPINGS):
        return item.get(key)
    if isinstance(item, str):  # Ruby's `text[key]` searches the text.
        return key if isinstance(key, str) and key in item else None
    if isinstance(item, int) and isinstance(key, int):
        return item == key
    raise TypeError("the item has no properties")
