"""Parses the manual's requests, commands and responses. docs/concepts.md gives the notation."""

import json
import re
import shlex
from dataclasses import dataclass

VARIABLE = re.compile(r"\$([A-Z_]+)")
REQUEST = re.compile(
    r"(?P<method>GET|POST|PUT|PATCH|DELETE) (?P<path>\S+)\n(?P<headers>(?:[\w-]+: .*\n)*)"
    r"(?P<body>(?s:.*?))→ (?P<status>\d{3})(?P<shown>(?s:.*))"
)


@dataclass
class Command:
    line: str
    shown: str = ""

    @property
    def words(self):
        return shlex.split(self.line.replace("\\\n", ""), comments=True)

    @property
    def is_whole(self):
        try:
            return bool(self.words) and not self.line.endswith("\\")
        except ValueError:
            return False


def commands(text):
    """Split into commands. One continues while a quote is open or a line ends with a backslash."""
    found = []
    for line in filter(str.strip, text.splitlines()):
        if found and not found[-1].is_whole:
            found[-1].line += f"\n{line}"
        elif not line.startswith("#"):
            found.append(Command(line))
        elif found and (line.startswith("# →") or found[-1].shown):
            found[-1].shown += line.lstrip("# →")
    return found


def request(text):
    parts = REQUEST.fullmatch(text)
    assert parts, f"This is not a request with its → line:\n{text}"
    return parts.groupdict() | {"headers": dict(re.findall(r"(.+?): (.*)", parts["headers"]))}


def named_values(shown, printed):
    """Assert that the JSON has what the page shows, and return what the page names `$LIKE_SO`."""
    return _compare(json.loads(shown), json.loads(printed), "the answer")


def _compare(shown, actual, place):
    if isinstance(shown, str) and VARIABLE.fullmatch(shown):
        return {shown[1:]: actual}
    if isinstance(shown, dict) and isinstance(actual, dict) and shown.keys() <= actual.keys():
        parts = [(shown[key], actual[key], f"{place}.{key}") for key in shown]
    elif isinstance(shown, list) and isinstance(actual, list) and len(shown) == len(actual):
        parts = [(each, actual[n], f"{place}[{n}]") for n, each in enumerate(shown)]
    else:
        assert shown in ("…", actual), f"{place} is {actual!r}, but the page shows {shown!r}"
        parts = []
    return {name: value for part in parts for name, value in _compare(*part).items()}
