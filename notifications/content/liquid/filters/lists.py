"""`default`, and the list filters that need a size check or a linear running time."""

from collections.abc import Mapping
from typing import Any

from liquid.builtin.filters import string

from ..comparisons import is_absent, is_empty
from ..limits import check_items, check_size
from ..values import LISTS, to_json, to_text


def default(value: Any, fallback: Any = "", *, allow_false: bool = False) -> Any:
    if is_absent(value) or is_empty(value) or (value is False and not allow_false):
        return fallback
    return value


def slice_(value: Any, start: Any, length: Any = 1) -> Any:
    return string.slice_(value if isinstance(value, LISTS) else to_text(value), start, length)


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
    return [item.get(key) if isinstance(item, Mapping) else None for item in items]


def uniq(items: list[Any], key: str | None = None) -> list[Any]:
    unique: dict[str, Any] = {}
    for item, identity in zip(items, items if key is None else map_(items, key), strict=True):
        unique.setdefault(to_json(identity), item)
    return list(unique.values())
