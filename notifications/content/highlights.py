"""Picks the fields of an event's data that a person would want to read, and leaves out secrets."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any

from tenants import jsontext
from tenants.secret_names import is_secret_name

MAX_NAME_LENGTH = 200
# These bound the work on a large event: values read in all, of one object, and of one list.
MAX_VALUES, MAX_KEYS, MAX_ITEMS = 500, 100, 10
MAX_LINK_LENGTH = 1400
# Text with this many spaces is prose, whatever its name.
PROSE_SPACES = 8

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NOT_PAGES = (".git", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")

# Ranks, in the order that they are shown. The first four are prose. The main object is the data
# itself, and the part of it that the event's type names.
MAIN_TITLE, MAIN_TEXT, TITLE, MESSAGE, MAIN_LINK, FACT, OTHER, NOISE = range(8)

# By the last word of a field's name. Text outside the main object is background, so a mere fact.
_RANK_BY_WORD = {
    word.removesuffix("s"): rank
    for rank, words in {
        TITLE: "title subject headline summary",
        MESSAGE: "message msg comment text",
        MAIN_TEXT: "body content description note",
        FACT: "action status state reason error code severity amount total currency number name"
        " login username ref branch",
        NOISE: "id sha hash etag version",
    }.items()
    for word in words.split()
}


# A field's name (its whole path, such as " commits 1 message"), its text and its rank.
Field = tuple[str, str, int]
# A value's path, the path's last key, its first key, its number of keys, and the value.
_Value = tuple[str, str, str, int, Any]


def highlights(event_type: str, data: Any, count: int) -> list[Field]:
    """At most `count` fields, with prose first. If all fit, the others keep their order."""
    values = _values(data)
    main = _main_object(event_type, data)
    all_fit = len(values) <= count
    if not all_fit:
        # At one depth, `total` and `status` say more than `account_name` or `billing_reason`.
        values.sort(key=lambda value: (value[3], _is_qualified_fact(value[1])))
    fields: list[Field] = []
    links: list[tuple[bool, int]] = []
    for name, key, root, depth, value in values:
        if not isinstance(value, str):
            value, rank = _text(value), _rank_of_scalar(key, value, depth)
        elif not value.startswith(("http://", "https://")) or " " in value:
            rank = _rank_of_text(key, value, depth, depth <= 1 or (depth == 2 and root == main))
        else:
            rank = NOISE if depth > 1 else OTHER
            if _is_for_people(value):
                links.append((root != main, len(fields)))
            elif depth > 1 and not all_fit:
                continue
        fields.append((name, value, rank))
    if links:
        _, best = min(links)  # The main object's first link, else the least nested one.
        fields[best] = (*fields[best][:2], MAIN_LINK)
    if all_fit:
        return sorted(fields, key=lambda field: min(field[2], MAIN_LINK))
    return list(islice(_distinct(sorted(fields, key=itemgetter(2)), count), count))


def _is_qualified_fact(key: str) -> bool:
    return _rank_of_name(key) == FACT and len(_words(key)) > 1


def _is_for_people(link: str) -> bool:
    """Whether it is not an API's address, a URL template or a picture, and fits in a message."""
    if "/api." in link or "/api/" in link or "{" in link or "avatar" in link:
        return False
    return len(link) <= MAX_LINK_LENGTH and not link.partition("?")[0].endswith(_NOT_PAGES)


def _distinct(fields: list[Field], count: int) -> Iterator[Field]:
    """Drops repeated text, and the prose that would leave no room for a link and a fact."""
    seen: set[str] = set()
    for name, text, rank in fields:
        if rank < MAIN_LINK and len(seen) >= max(count - 2, 1):
            continue
        # Two numbers or booleans may be equal by chance.
        if text not in seen or text in ("true", "false") or not any(map(str.isalpha, text[:20])):
            seen.add(text)
            yield name, text, rank


def _main_object(event_type: str, data: Any) -> str | None:
    """The key of the object that the type names last, such as `comment` for `issue_comment`."""
    if not isinstance(data, dict):
        return None
    keys = {
        words[-1]: key
        for key, value in islice(data.items(), MAX_KEYS)
        if isinstance(value, dict) and (words := _words(key[-MAX_NAME_LENGTH:]))
    }
    for word in reversed(_words(event_type)):
        if word in keys:
            return keys[word]
    return None


def _rank_of_scalar(key: str, value: Any, depth: int) -> int:
    rank = _rank_of_name(key)
    if depth > 1 and (rank == NOISE or isinstance(value, bool)):
        return NOISE
    return FACT if rank == FACT else OTHER


def _rank_of_text(key: str, text: str, depth: int, is_main: bool) -> int:
    rank = _rank_of_name(key)
    if rank >= FACT:
        if is_main and text.count(" ", 0, 200) >= PROSE_SPACES:
            return MAIN_TEXT
        return OTHER if rank == NOISE and depth <= 1 else rank
    if text.isupper() and " " not in text:  # A constant, such as PR_TITLE.
        return OTHER
    if is_main:
        return MAIN_TITLE if rank == TITLE else MAIN_TEXT
    is_background = rank == MAIN_TEXT or (rank == TITLE and depth > 2)
    return FACT if is_background else rank


@lru_cache(4096)
def _rank_of_name(key: str) -> int:
    words = _words(key)
    return _RANK_BY_WORD.get(words[-1], OTHER) if words else OTHER


@lru_cache(4096)
def _words(name: str) -> tuple[str, ...]:
    """The name's words, in lower case and without a final s, so that `issues` matches `issue`."""
    return tuple(word.lower().removesuffix("s") for word in _WORD.findall(name))


def _values(data: Any) -> list[_Value]:
    """The values that are not empty or secret, the least nested first."""
    queue: list[_Value] = [("", "", "", 0, data)]
    values = []
    for entry in islice(queue, MAX_VALUES):  # The queue grows as it is read.
        name, key, root, depth, value = entry
        # The start of a nested name has been checked already, as its parent's name.
        if value is None or value == "" or _is_secret_name(name[-MAX_NAME_LENGTH:]):
            continue
        if isinstance(value, dict):
            if len(queue) < MAX_VALUES and not _is_secret_pair(value):
                queue += [
                    (f"{name} {key}", key[-MAX_NAME_LENGTH:], root or key, depth + 1, inner)
                    for key, inner in islice(value.items(), MAX_KEYS)
                ]
        elif not isinstance(value, list):
            values.append(entry)
        elif any(isinstance(item, dict | list) for item in value[:20]):
            items = enumerate(value[:MAX_ITEMS], 1)
            queue += [(f"{name} {n}", key, root, depth, item) for n, item in items]
        elif value:
            values.append(entry)
    return values


_is_secret_name = lru_cache(8192)(is_secret_name)


def _is_secret_pair(value: dict[str, Any]) -> bool:
    """Whether it is {"name": …, "value": …} with a name that marks a secret."""
    return "value" in value and any(
        isinstance(name := value.get(key), str) and is_secret_name(name[-MAX_NAME_LENGTH:])
        for key in ("name", "key")
    )


def _text(value: Any) -> str:
    if not isinstance(value, list):
        return jsontext.dumps(value)
    return ", ".join(item if isinstance(item, str) else jsontext.dumps(item) for item in value[:20])
