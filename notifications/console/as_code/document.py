"""Reads and writes the YAML.

Only `true`, `false`, `null` and plainly written numbers are anything but text here. The schemas
know what each field holds, so `no` is false where a switch is meant and Norwegian where a
language is, and `09:00`, `1e3` and `2027-01-04` stay as they were typed.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

MOST_BYTES = 50_000_000
MOST_VALUES = 500_000
MOST_LEVELS = 64
UNTYPED = "?"
WORDS = {"true": True, "false": False, **dict.fromkeys(("", "~", "null", "Null", "NULL"))}
_LOST_TO_A_COMMENT = re.compile(r" +#[^\s#]")
_QUOTE = "Put quotes around text that starts with { or holds ': '."


class Invalid(Exception):
    """Its arguments are sentences, one for each fault."""


class _Loader(yaml.BaseLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return UNTYPED

    def scan_flow_scalar(self, style: str) -> Any:
        """JSON writes an emoji as two escapes, which the library leaves as halves."""
        line = self.line + 1
        try:
            token = super().scan_flow_scalar(style)
            token.value = token.value.encode("utf-16", "surrogatepass").decode("utf-16")
        except (ValueError, OverflowError):
            raise Invalid(f"line {line}: An escape in this text is not a character.") from None
        return token


@dataclass
class Document:
    data: Any = None
    # By path, such as `rules[0].steps`.
    lines: dict[str, int] = field(default_factory=dict)
    # With aliases expanded.
    values: int = 0
    size: int = 0

    def fault(self, path: str, message: str) -> str:
        known = path
        while known not in self.lines:
            known = known[:-1]
        return f"line {self.lines[known]}: {path + ': ' if path else ''}{message}"

    def read(self, node: yaml.Node, path: str, level: int) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        self.values += 1
        self.size += len(node.value)
        if level > MOST_LEVELS:
            raise _at(node, f"This is nested deeper than the limit of {MOST_LEVELS} levels.")
        if self.values > MOST_VALUES or self.size > MOST_BYTES:
            limit = f"{MOST_VALUES:,} values or {MOST_BYTES:,} characters"
            raise _at(node, f"With its aliases expanded, the file passes the limit of {limit}.")
        if node.tag == "tag:yaml.org,2002:str" and isinstance(node, yaml.ScalarNode):
            return node.value
        if node.tag != UNTYPED:
            raise _at(node, f"Tags such as {node.tag} are not read. Quote text that starts with !.")
        if isinstance(node, yaml.ScalarNode):
            return _scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(each, f"{path}[{n}]", level + 1) for n, each in enumerate(node.value)]
        return self._mapping(node, path, level + 1)

    def _mapping(self, node: yaml.Node, path: str, level: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _at(key, f"This is read as a mapping. {_QUOTE}")
            if key.value in own:
                raise _at(key, f"{key.value} is given twice.")
            if key.value == "<<" and not key.style:
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(base, yaml.MappingNode):
                        raise _at(key, "<< takes a mapping, or a list of them.")
                    merged = self.read(base, path, level) | merged
            else:
                inner = f"{path}.{key.value}" if path else key.value
                self.lines[inner] = key.start_mark.line + 1
                own[key.value] = self.read(value, inner, level)
        return merged | own


def _at(node: yaml.Node, message: str) -> Invalid:
    return Invalid(f"line {node.start_mark.line + 1}: {message}")


def _scalar(node: yaml.ScalarNode) -> Any:
    text = node.value
    end: Any = node.end_mark
    if node.style:
        return text
    if text and text in WORDS:
        return WORDS[text]
    if re.fullmatch(r"(?a)0|-?[1-9]\d{0,30}", text):
        return int(text)
    if re.fullmatch(r"(?a)-?\d+\.\d+", text) and repr(float(text)) == text:
        return float(text)
    # As in `subject: Order #{{ data.id }}`, which would lose its second half.
    if _LOST_TO_A_COMMENT.match(end.buffer or "", end.pointer):
        raise _at(node, "# starts a comment. Quote the text, or put a space after the #.")
    return text or None


def load(source: bytes) -> Document:
    if len(source) > MOST_BYTES:
        raise Invalid(f"The file is larger than the limit of {MOST_BYTES:,} bytes.")
    try:
        root = yaml.compose(source, _Loader)
    except yaml.MarkedYAMLError as error:
        raise Invalid(_explained(error)) from None
    except yaml.reader.ReaderError as error:
        if error.encoding == "unicode":
            line = source.decode(errors="replace").count("\n", 0, error.position) + 1
            raise Invalid(f"line {line}: The control character here is not allowed.") from None
        line = source.count(b"\n", 0, error.position) + 1
        raise Invalid(f"line {line}: This is not UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise Invalid(f"The file is nested deeper than {MOST_LEVELS} levels.") from None
    if root is None:
        raise Invalid("The file is empty.")
    document = Document()
    document.data = document.read(root, "", 0)
    return document


def _explained(error: yaml.MarkedYAMLError) -> str:
    """Without the library's excerpt of the file, which may hold a secret."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "'\\t'" in str(error.problem):
        return f"line {line}: YAML takes no tab here. Use spaces."
    text = (error.problem_mark.buffer or "") if error.problem_mark else ""
    if (at := text.find(":\xa0")) >= 0 and (its_line := text.count("\n", 0, at) + 1) <= line:
        return f"line {its_line}: A no-break space follows the colon. Use a plain one."
    began = f" (from line {error.context_mark.line + 1})" if error.context_mark else ""
    context = f"{error.context}{began}: " if error.context else ""
    return f"line {line}: This is not valid YAML: {context}{error.problem}. {_QUOTE}"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, text: str) -> yaml.Node:
        # Only in double quotes do these line breaks come back as they were.
        style = '"' if re.search("[\r\x85\u2028\u2029]", text) else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.text)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)
