"""Copies a mail's CSS into style attributes, for the mail programs that drop style sheets.

css_cascade.py decides what each element gets. Those decisions are cached, because the mails of one
template have the same sheets and the same kinds of element.
"""

import re
import secrets
from collections import defaultdict
from typing import NamedTuple

from cachetools import LRUCache, cached
from selectolax.lexbor import LexborHTMLParser, LexborNode

from notifications.content import css, css_cascade
from notifications.content.css import Block, Declaration
from notifications.content.css_cascade import Entry, Rule, Sheet
from notifications.content.css_matching import MAX_CACHED_CHARACTERS, cache_size, matcher_for

# It is random, so that no text in a mail can pass for a placeholder.
_TOKEN = "z" + secrets.token_hex(4)
_SHEET_PLACEHOLDER = re.compile(rf"{_TOKEN}:(\d+):")
_TAGGED_CONDITION = re.compile(rf"<!--(\[[^<>]*]){_TOKEN}-->")
_STYLE = r"""(style(?=[\s>])(?:"[^"]*+"|'[^']*+'|[^>])*+>)([^<]*+(?:<(?!/style)[^<]*+)*+)"""
_STYLE_ELEMENT = re.compile(f"<{_STYLE}", re.DOTALL | re.IGNORECASE)
_COMMENT = r"!--(?:-?>|[^-]*+(?:-(?!->)[^-]*+)*+(?:-->)?)|![^>]*+>"
# A tag with markup in an attribute, such as an SVG in a data URL, whose sheet is not the mail's.
_TAG_WITH_MARKUP = r"""[a-z](?=[^<>]*+<)(?:=\s*+(?:"[^"]*+"|'[^']*+')|[^>])*+>?"""
_MARKUP = re.compile(f"<(?:{_COMMENT}|{_STYLE}|{_TAG_WITH_MARKUP})", re.DOTALL | re.IGNORECASE)
_LEADING_NEWLINE = re.compile(r"<(?:pre|textarea)(?: [^<>]*)?>\n")
_FOREIGN_RAW_TEXT = ":is(svg, math) :is(style, script, xmp, iframe, noembed, noframes, plaintext)"
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
# Selectors that may match an element of templates/email/layout.html, which has no class or id.
# Links are left out: the footer's link may take the hover or dark colour of the mail's own.
_LAYOUT_SELECTOR = re.compile(
    r"(?:[^.#]*[\s>+~])?(?:\*|body|table|tr|td|div|img|(?=[:\[]))(?:[:\[].*)?", re.IGNORECASE
)


class _Source(NamedTuple):
    """HTML with placeholders for its sheets, and the token in conditions such as `<![if !mso]>`."""

    html: str
    sheets: tuple[Sheet, ...]
    doctype: str


# What decides an element's new style: its rule numbers, class, style and data-css-inline.
_Element = tuple[tuple[int, ...], str | None, str | None, str | None]


class _Plan(NamedTuple):
    styles: dict[_Element, str]
    sheets: dict[Sheet, str]
    size: int


def inline(html: str, *, is_document: bool) -> str:
    """A document keeps its sheets. A fragment loses the inlined rules, to spare its layout."""
    source = _extract_sheets(html)
    sheets = css_cascade.without_repeats(source.sheets)
    matcher = matcher_for(sheets)
    if not matcher.rules:
        return html
    # A template element may hold anything, even a table row with no table.
    tree = LexborHTMLParser(source.html, is_fragment=not is_document, fragment_tag="template")
    if _would_lose_escaping(tree):
        return html
    nodes: dict[_Element, list[LexborNode]] = defaultdict(list)
    for node, numbers in matcher.find(tree):
        get = node.attributes.get
        nodes[numbers, get("class"), get("style"), get("data-css-inline")].append(node)
    plan = _plan(sheets, frozenset(nodes), is_document)
    for element, style in plan.styles.items():
        for node in nodes[element]:
            node.attrs["style"] = style
    return _restore(tree.html or "", source, plan.sheets)


def _would_lose_escaping(tree: LexborHTMLParser) -> bool:
    """In SVG and MathML, the parser decodes the text of elements that the serializer writes raw."""
    texts = (node.text(deep=False) for node in tree.css(_FOREIGN_RAW_TEXT))
    return any("<" in text or "&" in text for text in texts)


def _restore(html: str, source: _Source, edited: dict[Sheet, str]) -> str:
    if source.doctype:
        # The serializer drops a doctype's identifiers, which decide how images in cells are spaced.
        html = re.sub("<!DOCTYPE[^>]*>", lambda _: source.doctype, html, count=1)
    # A parser drops the first newline of these elements, and the serializer does not add one.
    html = _LEADING_NEWLINE.sub("\\g<0>\n", html)
    html = _SHEET_PLACEHOLDER.sub(lambda match: edited[source.sheets[int(match[1])]], html)
    if _TOKEN in html:
        html = _TAGGED_CONDITION.sub(lambda match: f"<!{match[1]}>", html).replace(_TOKEN, "")
    return html


def _extract_sheets(html: str) -> _Source:
    sheets: list[Sheet] = []
    doctype, in_revealed_comment = "", False

    def replace_sheet(match: re.Match[str], in_condition: bool) -> str:
        attributes = {
            name.lower(): "".join(value).strip().lower()
            for name, *value in _ATTRIBUTE.findall(match[1])
        }
        sheet = Sheet(
            match[2],
            is_conditional=in_condition or not css.is_for_every_screen(attributes.get("media")),
            is_ignored=attributes.get("data-css-inline") == "ignore",
        )
        sheets.append(sheet)
        return f"<{match[1]}{_TOKEN}:{len(sheets) - 1}:"

    def replace(match: re.Match[str]) -> str:
        nonlocal doctype, in_revealed_comment
        if match[1]:
            return replace_sheet(match, in_revealed_comment)
        text = match[0]
        if text[:9].lower() == "<!doctype":
            doctype = doctype or text
            return text
        if "[endif]" in text[-16:]:
            in_revealed_comment = False
        elif text.startswith(("<!--[if", "<![if")):
            in_revealed_comment = True
        if text.startswith(("<![if", "<![endif")):
            # The parser turns this into a comment that Outlook does not know, so we turn it back.
            return f"{text[:-1]}{_TOKEN}>"
        if text.startswith("<!--[if") and "</style" in text:
            return _STYLE_ELEMENT.sub(lambda style: replace_sheet(style, True), text)
        return text

    return _Source(_MARKUP.sub(replace, html), tuple(sheets), doctype)


@cached(LRUCache(4 * MAX_CACHED_CHARACTERS, getsizeof=lambda plan: plan.size))
def _plan(sheets: tuple[Sheet, ...], elements: frozenset[_Element], is_document: bool) -> _Plan:
    matcher = matcher_for(sheets)
    cascades = {}
    for element in elements:
        numbers, classes, style, _ = element
        if rules := matcher.rules_for(numbers, classes or ""):
            cascades[element] = css_cascade.cascade(rules, style or "")
    # A promoted rule could also override the style of the layout around a fragment.
    frozen = {
        declaration
        for rule in matcher.rules
        if not is_document and _LAYOUT_SELECTOR.fullmatch(rule.selector.target)
        for declaration in rule.block.declarations
    }
    promoted = css_cascade.choose_promoted(list(cascades.values()), frozen, matcher.animated)
    styles = {}
    kept: set[Declaration] = set()
    for element, entries in cascades.items():
        inlined, needed = css_cascade.choose_inlined(entries, promoted)
        kept |= needed
        if element[-1] == "ignore":
            kept.update(entry.declaration for entry in entries)
        elif any(entry.rule for entry in inlined):
            styles[element] = _format_style(inlined)
    matched = {entry.rule for entries in cascades.values() for entry in entries}
    removed = {
        rule
        for rule in ([] if is_document else matcher.rules)
        if rule in matched and rule.is_editable and not rule.is_conditional
        if kept.isdisjoint(rule.block.declarations)
    }
    texts = _edit_sheets(sheets, matcher.rules, promoted, removed)
    held = [*map(str, elements), *styles.values(), *texts, *(sheet.text for sheet in sheets)]
    return _Plan(styles, dict(zip(sheets, texts, strict=True)), cache_size(held))


def _edit_sheets(
    sheets: tuple[Sheet, ...], rules: list[Rule], promoted: set[Declaration], removed: set[Rule]
) -> list[str]:
    blocks: dict[Block, list[Rule]] = defaultdict(list)
    for rule in rules:
        blocks[rule.block].append(rule)
    edits: list[list[tuple[int, int, str]]] = [[] for _ in sheets]
    for block, its_rules in blocks.items():
        changes = edits[its_rules[0].sheet]
        selectors = [rule.selector.source for rule in its_rules if rule not in removed]
        if not selectors:
            changes.append((block.start, block.end, ""))
            continue
        if len(selectors) < len(its_rules):
            changes.append((block.start, block.brace, ",".join(selectors)))
        changes += [(d.end, d.end, " !important") for d in block.declarations if d in promoted]
    return [_edit(sheet.text, changes) for sheet, changes in zip(sheets, edits, strict=True)]


def _format_style(entries: list[Entry]) -> str:
    # A sheet's `!important` stays in the sheet, where a stronger rule can still override it.
    text = " ".join(
        f"{each.name}: {each.value}{' !important' if each.important and not rule else ''};"
        for each, rule, _ in entries
    )
    # Some mail programs misread an escaped quote in a style attribute.
    return text if "'" in text else text.replace('"', "'")


def _edit(text: str, edits: list[tuple[int, int, str]]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, replacement in sorted(edits):
        parts += text[position:start], replacement
        position = end
    return "".join(parts) + text[position:]
