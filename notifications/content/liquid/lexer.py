"""Splits a source into python-liquid's tokens in linear time.

The library's own patterns backtrack on unclosed tags and long runs of spaces, and nothing can
interrupt a running pattern.
"""

import re
from collections.abc import Iterator

from liquid import Token
from liquid.token import TOKEN_CONTENT, TOKEN_EXPRESSION, TOKEN_TAG

from .errors import syntax_error

TAG_START = re.compile(r"\{[{%]")
_NAME = re.compile(r"\s*+(#|\w++)\s*+")
_LINE = re.compile(r"[^\n]+")
_VERBATIM = {
    name: re.compile(rf"\{{%(-?)\s*+(end)?{name}\s*+(-?)%\}}") for name in ("raw", "comment", "doc")
}


def tokenize(source: str) -> Iterator[Token]:
    position, trim = 0, False
    while opening := TAG_START.search(source, position):
        token = Token(TOKEN_TAG, opening[0], opening.start(), source)
        closing = "}}" if opening[0] == "{{" else "%}"
        end = source.find(closing, opening.end())
        if end < 0:
            raise syntax_error(f"'{opening[0]}' is never closed with '{closing}'", token)
        trim_before = source[opening.end()] == "-"
        yield from _content(source, position, opening.start(), trim, trim_before)
        position, trim = end + 2, source[end - 1] == "-"
        start, end = opening.end() + trim_before, end - trim
        if closing == "}}":
            yield from _output(token, start, end)
            continue
        tokens = list(_tag(source, start, end))
        if tokens[0].value in _VERBATIM:
            close = _find_end(tokens[0], position)
            if tokens[0].value == "raw":
                yield from _content(source, position, close.start(), trim, bool(close[1]))
            position, trim = close.end(), bool(close[3])
        elif tokens[0].value == "liquid":
            yield from _liquid_tag(source, tokens[0].start_index + len("liquid"), end)
        elif tokens[0].value != "#":
            yield from tokens
    yield from _content(source, position, len(source), trim, False)


def _content(source: str, start: int, end: int, lstrip: bool, rstrip: bool) -> Iterator[Token]:
    text = source[start:end]
    text = text.lstrip() if lstrip else text
    text = text.rstrip() if rstrip else text
    if text:
        yield Token(TOKEN_CONTENT, text, start, source)


def _output(opening: Token, start: int, end: int) -> Iterator[Token]:
    """Yields `{{ … }}` as an echo tag, so that every expression is parsed in one place."""
    expression = opening.source[start:end]
    if not expression.strip():
        raise syntax_error("there is nothing between '{{' and '}}'", opening)
    yield opening._replace(value="echo")
    yield Token(TOKEN_EXPRESSION, expression, start, opening.source)


def _tag(source: str, start: int, end: int) -> Iterator[Token]:
    name = _NAME.match(source, start, end)
    if not name:
        raise syntax_error("a tag has no name", Token(TOKEN_TAG, "", start, source))
    yield Token(TOKEN_TAG, name[1], name.start(1), source)
    if name.end() < end:
        yield Token(TOKEN_EXPRESSION, source[name.end() : end], name.end(), source)


def _liquid_tag(source: str, start: int, end: int) -> Iterator[Token]:
    """Yields the body of a `liquid` tag, which has one tag on each line."""
    for line in _LINE.finditer(source, start, end):
        tag_start = line.start()
        # Inside a `liquid` tag, another one adds nothing.
        while (name := _NAME.match(source, tag_start, line.end())) and name[1] == "liquid":
            tag_start = name.end()
        if source[tag_start : line.end()].strip()[:1] not in ("", "#"):
            yield from _tag(source, tag_start, line.end())


def _find_end(tag: Token, position: int) -> re.Match[str]:
    depth = 1
    for match in _VERBATIM[tag.value].finditer(tag.source, position):
        if match[2]:
            depth -= 1
        elif tag.value == "comment":  # Only comments nest.
            depth += 1
        if not depth:
            return match
    raise syntax_error(f"'{tag.value}' is never closed with 'end{tag.value}'", tag)
