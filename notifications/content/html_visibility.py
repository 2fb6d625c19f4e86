"""Tells how a mail's CSS shows each element: hidden or not, as a block, with its line breaks."""

import re
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cachetools import cached
from selectolax.lexbor import LexborHTMLParser, LexborNode

from notifications.content import css, css_cascade
from notifications.content.css_cascade import Rule, Sheet
from notifications.content.css_matching import Matcher, matcher_for, select

MAX_CACHED_STYLE_LENGTH = 2000

_SIZES = ("height", "max-height", "width", "max-width")
_OVERFLOWS = ("overflow", "overflow-x", "overflow-y")
_ANIMATIONS = ("animation", "animation-name")
_PROPERTIES = {
    "display",
    "float",
    "visibility",
    "opacity",
    "white-space",
    *_OVERFLOWS,
    *_ANIMATIONS,
}
_ZERO_HIDES = (*_SIZES, "font-size")
# One pixel shows as little as none.
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)(?:[a-z]+|%)?|1px")


class Look(NamedTuple):
    is_hidden: bool = False
    # It has no width or no height, and hides its overflow.
    is_clipped: bool = False
    has_zero_font_size: bool = False
    display: str = ""
    white_space: str = ""


class Styles:
    """The styles on a wide, light screen. Rules that depend on a state are left out."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        sheets = [
            Sheet(node.text())
            for node in tree.tags("style")
            if css.is_for_wide_screen(node.attributes.get("media"))
        ]
        self._look_in_this_mail = cache(_look)
        self._rules: dict[int, tuple[Rule, ...]] = {}
        for rule in _relevant_rules(matcher_for(css_cascade.without_repeats(sheets))):
            for node in select(tree, rule.selector.target):
                self._rules[node.mem_id] = (*self._rules.get(node.mem_id, ()), rule)

    def look(self, node: LexborNode, style: str) -> Look:
        rules = self._rules.get(node.mem_id, ())
        if rules or len(style) > MAX_CACHED_STYLE_LENGTH:
            return self._look_in_this_mail(rules, style)
        return _cached_look((), style)


@cached(WeakKeyDictionary(), key=lambda matcher: matcher)
def _relevant_rules(matcher: Matcher) -> list[Rule]:
    rules = list(filter(_applies, matcher.rules))
    # Most rules set a size. One matters only if it may override a zero.
    names = _PROPERTIES | {
        each.name
        for rule in rules
        for each in rule.block.declarations
        if each.name in _ZERO_HIDES and (each.important or _ZERO.fullmatch(each.value))
    }
    return [rule for rule in rules if any(each.name in names for each in rule.block.declarations)]


def _applies(rule: Rule) -> bool:
    if not rule.at_rules:
        return not rule.is_conditional
    queries = (prelude.lower().removeprefix("@media") for prelude in rule.at_rules)
    return not rule.selector.has_state and all(map(css.is_for_wide_screen, queries))


def _look(rules: tuple[Rule, ...], style: str) -> Look:
    entries = css_cascade.cascade(rules, style)
    values = {each.name: each.value.lower() for each, _, _ in entries}
    zeros = {name for name in (*_ZERO_HIDES, "opacity") if _ZERO.fullmatch(values.get(name, ""))}
    hides_overflow = any(values.get(name) in ("hidden", "clip") for name in _OVERFLOWS)
    may_fade_in = any(values.get(name, "none") != "none" for name in _ANIMATIONS)
    return Look(
        is_hidden=values.get("display") == "none"
        or values.get("visibility") in ("hidden", "collapse")
        or ("opacity" in zeros and not may_fade_in),
        is_clipped=hides_overflow and not zeros.isdisjoint(_SIZES),
        has_zero_font_size="font-size" in zeros,
        display=values.get("display", "inline-block" if values.get("float") == "right" else ""),
        white_space=values.get("white-space", ""),
    )


_cached_look = lru_cache(1024)(_look)
