"""Finds output in an unquoted HTML attribute, where escaping does not keep data as text."""

import re

from liquid.token import TOKEN_CONTENT, TOKEN_TAG

from .lexer import tokenize

_OUTPUT = "\0"
# Closing characters are optional and nothing backtracks, so that the time is linear.
_TAG = re.compile(r"""<[a-zA-Z](?:=\s*+"[^"]*+"?|=\s*+'[^']*+'?|[^>])*+""")
_ATTRIBUTE = re.compile(r"""([^\s=]++)(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|(\S*+)))?""")


def find_unquoted_attribute(source: str) -> str | None:
    """The name of the first attribute without quotes into which a valid template prints."""
    html = "".join(
        token.value if token.kind == TOKEN_CONTENT else _OUTPUT
        for token in tokenize(source)
        if token.kind == TOKEN_CONTENT or (token.kind, token.value) == (TOKEN_TAG, "echo")
    )
    for tag in _TAG.findall(html):
        for name, unquoted_value in _ATTRIBUTE.findall(tag):
            if _OUTPUT in unquoted_value:
                return str(name).replace(_OUTPUT, "")[:50]
    return None
