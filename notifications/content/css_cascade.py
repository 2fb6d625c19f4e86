"""Decides what goes into each style attribute, so that inlining changes no computed style.

A style attribute beats every normal rule, so an inlined value would beat a dark-mode or `:hover`
rule that used to override it. Such a declaration is promoted: it gets `!important`. If that would
make it win where it used to lose, it stays as it is, and the value below it is not inlined.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from notifications.content import css
from notifications.content.css import Block, Declaration, Selector

_CONDITION = re.compile(r"@(?:media|supports|container)\b", re.IGNORECASE)
_KEYFRAMES = re.compile(r"@[\w-]*keyframes\b", re.IGNORECASE)
# A mail program may not know a function or a vendor's keyword, and then needs the earlier value.
_NEEDS_FALLBACK = re.compile(r"\(|^-[a-z]")
# Stands for a selector whose matches and rank we cannot tell.
_ANY_ELEMENT = Selector("*", (1000, 0, 0), is_known=False)


class Sheet(NamedTuple):
    """A sheet is conditional if it has a media query, or is in a conditional comment."""

    text: str
    is_conditional: bool = False
    is_ignored: bool = False


@dataclass(frozen=True, eq=False)
class Rule:
    """One selector of a block. A conditional rule applies only sometimes, or only in a sheet."""

    selector: Selector
    block: Block
    sheet: int
    is_conditional: bool
    is_editable: bool
    # The preludes of the at-rules around it, such as `@media print`.
    at_rules: tuple[str, ...] = ()


class Entry(NamedTuple):
    """A declaration that applies to an element. `rule` is None if it is in its style attribute."""

    declaration: Declaration
    rule: Rule | None
    position: int


def without_repeats(sheets: Sequence[Sheet]) -> tuple[Sheet, ...]:
    """A loop in a template may repeat a sheet. Its last copy overrides the others."""
    return tuple(dict.fromkeys(reversed(sheets)))[::-1]


def read_rules(sheets: Sequence[Sheet]) -> tuple[list[Rule], set[str]]:
    """The rules from the weakest to the strongest, and the properties that are animated."""
    rules: list[Rule] = []
    animated: set[str] = set()
    for index, sheet in enumerate(sheets):
        root = css.parse(sheet.text)
        conditional = sheet.is_conditional or sheet.is_ignored
        rules += _rules_in(root, index, conditional, editable=not sheet.is_ignored)
        for block in root.walk():
            if _KEYFRAMES.match(block.prelude):
                animated.update(each.name for step in block.children for each in step.declarations)
    return sorted(rules, key=lambda rule: rule.selector.specificity), animated


def _rules_in(
    parent: Block, sheet: int, conditional: bool, editable: bool, at_rules: tuple[str, ...] = ()
) -> Iterator[Rule]:
    for block in parent.children:
        if _CONDITION.match(block.prelude):
            yield from _rules_in(block, sheet, True, editable, (*at_rules, block.prelude))
        elif block.prelude.lower().startswith("@layer"):
            yield from _rules_in(block, sheet, True, False, (*at_rules, block.prelude))
        elif block.prelude.lower().startswith("@scope"):
            yield from _nested_rules(block, sheet)
        elif not block.prelude.startswith("@"):
            selectors = css.parse_selectors(block.prelude)
            # One selector that a browser does not know makes it drop the whole rule.
            known = all(each.is_known for each in selectors) and not block.children
            on_elements = [each for each in selectors if not each.is_pseudo_element]
            can_edit = editable and known and on_elements == selectors
            for each in on_elements:
                is_conditional = conditional or each.has_state or not known
                yield Rule(each, block, sheet, is_conditional, can_edit, at_rules)
            yield from _nested_rules(block, sheet)


def _nested_rules(parent: Block, sheet: int) -> Iterator[Rule]:
    for child in parent.children:
        yield from (Rule(_ANY_ELEMENT, block, sheet, True, False) for block in child.walk())


def cascade(rules: Sequence[Rule], own_style: str) -> list[Entry]:
    """An element's declarations from the weakest to the strongest. `rules` are in that order."""
    found: list[tuple[Declaration, Rule | None]]
    found = [(each, rule) for rule in rules for each in rule.block.declarations]
    found += [(each, None) for each in css.parse(own_style).declarations]
    entries = [Entry(each, rule, position) for position, (each, rule) in enumerate(found)]
    return sorted(entries, key=lambda entry: entry.declaration.important)


def choose_promoted(
    cascades: Sequence[list[Entry]], frozen: set[Declaration], animated: set[str]
) -> set[Declaration]:
    """The conditional declarations that need `!important`, and that it is safe to give it to."""
    promoted = {
        declaration
        for entries in cascades
        for index, (declaration, rule, _) in enumerate(entries)
        if rule and rule.is_conditional and not declaration.important
        if any(_rivals(declaration, entries[:index]))
    }
    # An animation overrides only normal declarations.
    unsafe = [
        each
        for each in promoted
        if each in frozen or any(css.overlap(each.name, name) for name in animated)
    ]
    # If a declaration stays normal, the weaker ones that it overlaps must stay normal too.
    weaker: dict[Declaration, list[Declaration]] = {}
    for entries in cascades:
        for index, (declaration, rule, position) in enumerate(entries):
            if not rule or declaration not in promoted:
                continue
            if not rule.is_editable:
                unsafe.append(declaration)
            for rival in _rivals(declaration, entries[index + 1 :]):
                if rival.rule and rival.rule.is_conditional and not rival.declaration.important:
                    weaker.setdefault(rival.declaration, []).append(declaration)
                elif not rival.declaration.important or rival.position < position:
                    unsafe.append(declaration)
    while unsafe:
        declaration = unsafe.pop()
        promoted.discard(declaration)
        unsafe += weaker.pop(declaration, [])
    return promoted


def choose_inlined(
    entries: list[Entry], promoted: set[Declaration]
) -> tuple[list[Entry], set[Declaration]]:
    """What goes into an element's style attribute, and the declarations that a sheet must keep."""
    inlined: list[Entry] = []
    in_sheet: list[Entry] = []
    kept: set[Declaration] = set()
    replaced: dict[str, Rule | None] = {}
    for entry in reversed(entries):
        declaration, rule, _ = entry
        if rule and rule.is_conditional:
            if not declaration.important and declaration not in promoted:
                in_sheet.append(entry)
        elif rule and any(_rivals(declaration, in_sheet)):
            in_sheet.append(entry)
            kept.add(declaration)
        else:
            if rule and declaration.important:
                kept.add(declaration)
            if not rule or replaced.get(declaration.name, rule) is rule:
                inlined.append(entry)
            if not _NEEDS_FALLBACK.search(declaration.value):
                replaced.setdefault(declaration.name, rule)
    return inlined[::-1], kept


def _rivals(declaration: Declaration, entries: list[Entry]) -> Iterator[Entry]:
    """The entries with another declaration that may set the same value."""
    for entry in entries:
        other = entry.declaration
        if other is not declaration and css.overlap(declaration.name, other.name):
            yield entry
