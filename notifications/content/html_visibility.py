"""Tells how a mail's CSS shows each element: hidden or not, as a block, with its line breaks."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import cached
from selectolax.lexbor import LexborHTMLParser, LexborNode

from notifications.content import css, css_cascade
from notifications.content.css import Declaration
from notifications.content.css_cascade import Rule, Sheet
from notifications.content.css_matching import Matcher, matcher_for, select

MAX_CACHED_STYLE_LENGTH = 2000

_SIZES = ("height", "max-height", "width", "max-width")
_OVERFLOWS = ("overflow", "overflow-x", "overflow-y")
_PROPERTIES = {"display", "visibility", "opacity", "mso-hide", "white-space", *_OVERFLOWS}
# One pixel shows as little as none.
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)(?:[a-z]+|%)?|1px")


class Look(NamedTuple):
    is_hidden: bool = False
    is_hidden_in_outlook: bool = False
    display: str = ""
    white_space: str = ""


class Styles:
    """Rules that depend on the screen or on a state are left out."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        sheets = tuple(
            Sheet(node.text())
            for node in tree.tags("style")
            if css.is_for_every_screen(node.attributes.get("media"))
        )
        self._look_in_this_mail = cache(_look)
        self._rules: dict[int, tuple[Rule, ...]] = {}
        for rule in _relevant_rules(matcher_for(sheets)):
            for node in select(tree, rule.selector.target):
                self._rules[node.mem_id] = (*self._rules.get(node.mem_id, ()), rule)

    def look(self, node: LexborNode, style: str) -> Look:
        rules = self._rules.get(node.mem_id, ())
        if rules or len(style) > MAX_CACHED_STYLE_LENGTH:
            return self._look_in_this_mail(rules, style)
        return _cached_look((), style)


@cached(WeakKeyDictionary(), key=lambda matcher: matcher)
def _relevant_rules(matcher: Matcher) -> list[Rule]:
    always = (rule for rule in matcher.rules if not rule.is_conditional)
    return [rule for rule in always if _affects_text(rule.block.declarations)]


def _affects_text(declarations: Iterable[Declaration]) -> bool:
    return any(
        each.name in _PROPERTIES or (each.name in _SIZES and _ZERO.fullmatch(each.value))
        for each in declarations
    )


def _look(rules: tuple[Rule, ...], style: str) -> Look:
    entries = css_cascade.cascade(rules, style)
    values = {each.name: each.value.lower() for each, _, _ in entries}
    is_clipped = any(values.get(name) in ("hidden", "clip") for name in _OVERFLOWS) and any(
        _ZERO.fullmatch(values.get(name, "")) for name in _SIZES
    )
    return Look(
        is_hidden=is_clipped
        or values.get("display") == "none"
        or values.get("visibility") in ("hidden", "collapse")
        or bool(_ZERO.fullmatch(values.get("opacity", ""))),
        is_hidden_in_outlook=values.get("mso-hide") == "all",
        display=values.get("display", ""),
        white_space=values.get("white-space", ""),
    )


_cached_look = lru_cache(1024)(_look)
