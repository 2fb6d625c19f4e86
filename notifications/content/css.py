"""Reads style sheets into rules that know their place in the source, so it can be edited."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_LITERAL = rf"""\\.|{_STRING}|url\((?!\s*["'])[^)]*+\)?"""
_COMMENT = r"/\*.*?(?:\*/|\Z)"
_TOKEN = re.compile(rf"{_LITERAL}|{_COMMENT}|[{{}}();]|\Z", re.DOTALL | re.IGNORECASE)
_COMMENTS = re.compile(rf"({_LITERAL})|{_COMMENT}|<!--|-->", re.DOTALL | re.IGNORECASE)
_DECLARATION = re.compile(r"([\w-]{1,200})\s*:(.*?)(!\s*important)?", re.DOTALL | re.IGNORECASE)

_NAME = r"(?:[\w-]|[^\x00-\x7f]|\\[0-9a-fA-F]{1,6}\s?|\\.)++"
_SELECTOR_TOKEN = re.compile(rf"\[(?:{_STRING}|[^\]])*+\]?|(?:[.#]|::?)?{_NAME}\(?|.", re.DOTALL)
_STRUCTURAL = re.compile(
    r":(?:root|empty|link|(?:first|last|only)-(?:child|of-type)|nth-(?:last-)?(?:child|of-type)\("
    r"|(?:not|is|where|has)\()"
)
_STATE = re.compile(r":(?:hover|active|visited|focus(?:-within|-visible)?|checked|target)")
_PSEUDO_ELEMENT = re.compile(r"::.*|:(?:before|after|first-line|first-letter)")
# Outlook adds these attributes to the elements that it recolours in dark mode.
_OUTLOOK_DARK = re.compile(r"\[\s*data-og[sa][cb]\b.*")

# A shorthand is usually a prefix of the properties that it sets. These groups overlap without one.
_GROUPS = (
    r"font|line-height",
    r"inset.*|top|right|bottom|left",
    r"(?:grid-)?(?:row-|column-)?gap",
    r"(?:place|align|justify)-.*",
    r"columns|column-(?:width|count)",
    r"flex-(?:flow|direction|wrap)",
    r"grid-.*",
    r"(?:word|overflow)-wrap",
    r"white-space.*|text-wrap.*",
    r"(?:page-)?break-.*",
    r"background-position.*",
    r"border-.*radius",
    r"border-(?!.*radius|collapse|spacing).*",
)
# `min-width: 0` is left out. MJML uses it to collapse an accordion, whose text must not be lost.
_WIDE_SCREEN = re.compile(r"(?:\s|only|all|screen|and|\(\s*min-width\s*:\s*[1-9][^()]*\))++")
_LOGICAL = re.compile(r"-(?:inline|block)\b.*")
_LOGICAL_SIZE = re.compile(r"(?:inline|block)-size")


@dataclass(frozen=True, eq=False)
class Declaration:
    name: str
    value: str
    important: bool
    end: int


@dataclass(eq=False)
class Block:
    """A rule, an at-rule or a whole sheet. `prelude` is the text before its opening brace."""

    prelude: str = ""
    start: int = 0
    brace: int = 0
    end: int = 0
    declarations: list[Declaration] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Selector:
    """`target` matches every element that the selector can match, in any state."""

    target: str
    specificity: tuple[int, int, int]
    has_state: bool = False
    is_pseudo_element: bool = False
    is_known: bool = True
    source: str = ""


def parse(css: str) -> Block:
    """Reads a style sheet, or the value of a style attribute."""
    stack, start, depth = [Block()], 0, 0
    for token in _TOKEN.finditer(css):
        mark = token[0]
        if mark in ("(", ")"):
            depth = depth + 1 if mark == "(" else max(depth - 1, 0)
        elif not mark or (mark in ("{", "}", ";") and not depth):
            text = _COMMENTS.sub(r"\1", css[start : token.start()]).strip()
            if mark == "{":
                stack.append(Block(text, start, token.start(), len(css)))
                stack[-2].children.append(stack[-1])
            elif (found := _DECLARATION.fullmatch(text)) and not _has_broken_string(text):
                name = found[1] if found[1].startswith("--") else found[1].lower()
                declaration = Declaration(name, found[2].strip(), bool(found[3]), token.start())
                stack[-1].declarations.append(declaration)
            if mark in ("}", ";") and len(stack) == 1 and stack[0].children and text[:1] != "@":
                # A browser takes a stray brace or semicolon as the start of the next selector.
                continue
            if mark == "}" and len(stack) > 1:
                stack.pop().end = token.end()
            start = token.end()
    return stack[0]


def _has_broken_string(text: str) -> bool:
    """A browser drops a declaration in which a line ends inside a string."""
    return "\n" in text and any(
        token[0] in "'\"" and token[-1] != token[0] for token in re.findall(_LITERAL, text)
    )


def is_for_every_screen(media: str | None) -> bool:
    """Reads the `media` attribute of a style element."""
    queries = {query.strip() for query in (media or "all").lower().split(",")}
    return bool(queries & {"all", "screen"})


def is_for_wide_screen(media: str | None) -> bool:
    """Whether a media query list asks for no more than a screen of some minimum width."""
    return any(map(_WIDE_SCREEN.fullmatch, (media or "all").lower().split(",")))


def parse_selectors(prelude: str) -> list[Selector]:
    groups: list[list[str]] = [[]]
    depth = 0
    for token in _SELECTOR_TOKEN.findall(prelude):
        depth += (token[-1] == "(" and token[-2:] != "\\(") - (token == ")")
        if token == "," and not depth:
            groups.append([])
        else:
            groups[-1].append(token)
    return [replace(_read_list(iter(each))[0], source="".join(each).strip()) for each in groups]


def _read_list(tokens: Iterator[str]) -> list[Selector]:
    """Reads selectors up to the end, or up to a closing parenthesis."""
    selectors: list[list[Selector]] = [[]]
    for token in tokens:
        if token == ")":
            break
        if token == ",":
            selectors.append([])
        else:
            selectors[-1].append(_read_part(token, tokens))
    return [_join(parts) for parts in selectors]


def _read_part(token: str, tokens: Iterator[str]) -> Selector:
    if token[0] == ":":
        return _read_pseudo(token.lower(), _read_list(tokens) if token[-1] == "(" else [])
    if _OUTLOOK_DARK.fullmatch(token):
        return Selector("", (0, 1, 0), has_state=True)
    if token.isspace() or token in ("*", ">", "+", "~"):
        return Selector(token, (0, 0, 0))
    weight = (1, 0, 0) if token[0] == "#" else (0, 1, 0) if token[0] in ".[" else (0, 0, 1)
    is_valid = re.match(r"\[|[.#]?-?(?:[^\W\d]|[^\x00-\x7f]|[\\-])", token)
    return Selector(token, weight, is_known=bool(is_valid))


def _read_pseudo(name: str, arguments: list[Selector]) -> Selector:
    if _PSEUDO_ELEMENT.fullmatch(name):
        return Selector("", (0, 0, 1), is_pseudo_element=True, is_known="::-" not in name)
    target = name + ",".join(each.target for each in arguments) + (")" if arguments else "")
    if not _STRUCTURAL.fullmatch(name) or (name.startswith(":nth-") and " of " in target):
        return Selector("", (0, 1, 0), has_state=True, is_known=bool(_STATE.fullmatch(name)))
    if not arguments or name.startswith(":nth-"):
        return Selector(target, (0, 1, 0))
    weight = (0, 0, 0) if name == ":where(" else max(each.specificity for each in arguments)
    has_state = any(each.has_state for each in arguments)
    is_known = all(each.is_known for each in arguments)
    return Selector("" if has_state else target, weight, has_state, is_known=is_known)


def _join(parts: list[Selector]) -> Selector:
    target = ""
    for part in parts:
        # `:hover` alone is short for `*:hover`.
        target += part.target or ("*" if target[-1:] in " \t\r\n>+~" else "")
    ids, classes, types = (sum(part.specificity[n] for part in parts) for n in range(3))
    return Selector(
        target.strip(),
        (ids, classes, types),
        has_state=any(part.has_state for part in parts),
        is_pseudo_element=any(part.is_pseudo_element for part in parts),
        is_known=bool(target.strip()) and all(part.is_known for part in parts),
    )


@lru_cache(4096)
def overlap(first: str, second: str) -> bool:
    """Whether two properties may set the same value, as `margin` and `margin-top` do."""
    if first.startswith("--") or second.startswith("--"):
        return first == second
    return any(
        "all" in (a, b)
        or f"{a}-".startswith(f"{b}-")
        or f"{b}-".startswith(f"{a}-")
        or any(re.fullmatch(group, a) and re.fullmatch(group, b) for group in _GROUPS)
        for a in _physical_names(first)
        for b in _physical_names(second)
    )


def _physical_names(name: str) -> set[str]:
    name = _LOGICAL.sub("", name.removeprefix("-webkit-")) if "radius" not in name else name
    return {_LOGICAL_SIZE.sub(size, name.removeprefix("-webkit-")) for size in ("width", "height")}
