"""Finds the rules that apply to each element of a parsed mail."""

import re
from collections.abc import Iterable

from cachetools import LRUCache, cached
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from notifications.content import css_cascade
from notifications.content.css_cascade import Rule, Sheet

# The source that a cache of parsed CSS may hold. Parsed, it takes up to 100 times as much memory.
MAX_CACHED_CHARACTERS = 500_000

_ONE_CLASS = re.compile(r"\.(?:[\w-]|\\[^0-9a-fA-F])+")


class Matcher:
    """Each selector costs a search of the tree, so those that are one class share an index."""

    def __init__(self, sheets: tuple[Sheet, ...]) -> None:
        self.size = cache_size(sheet.text for sheet in sheets)
        self.rules, self.animated = css_cascade.read_rules(sheets)
        self._by_class: dict[str, list[int]] = {}
        self._by_selector: dict[str, tuple[int, ...]] = {}
        for number, rule in enumerate(self.rules):
            target = rule.selector.target
            if _ONE_CLASS.fullmatch(target):
                self._by_class.setdefault(re.sub(r"\\(.)", r"\1", target[1:]), []).append(number)
            else:
                self._by_selector[target] = (*self._by_selector.get(target, ()), number)

    def find(self, tree: LexborHTMLParser) -> Iterable[tuple[LexborNode, tuple[int, ...]]]:
        """The elements that may have rules, each with the numbers of those that a search found."""
        classed = tree.css("[class]") if self._by_class else ()
        found: dict[int, tuple[LexborNode, tuple[int, ...]]]
        found = {node.mem_id: (node, ()) for node in classed}
        for target, numbers in self._by_selector.items():
            for node in select(tree, target):
                earlier = found.get(node.mem_id)
                found[node.mem_id] = (node, earlier[1] + numbers if earlier else numbers)
        return found.values()

    def rules_for(self, numbers: tuple[int, ...], classes: str) -> list[Rule]:
        """An element's rules, from the weakest to the strongest."""
        by_class = (n for name in classes.split() for n in self._by_class.get(name, ()))
        return [self.rules[number] for number in sorted({*numbers, *by_class})]


def select(tree: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return tree.css(selector)
    except SelectolaxError:
        # A browser also skips a selector that it cannot read.
        return []


def cache_size(texts: Iterable[str]) -> int:
    """A cache entry's cost in characters, with an allowance for the entry itself."""
    return 500 + sum(map(len, texts))


@cached(LRUCache(MAX_CACHED_CHARACTERS, getsizeof=lambda matcher: matcher.size))
def matcher_for(sheets: tuple[Sheet, ...]) -> Matcher:
    return Matcher(sheets)
