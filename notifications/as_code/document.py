"""Parses and writes the YAML of a configuration file, keeping line numbers for errors.

Every scalar is parsed as text, except `true`, `false`, `null` and plain numbers. The serializers
know each field's type, so `no` is false in a boolean field and Norwegian in a language field.
`09:00`, `1e3` and `2027-01-04` stay as they were typed.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

MAX_FILE_BYTES = 50_000_000
MAX_VALUES = 500_000
MAX_DEPTH = 64
UNTYPED = "?"
KEYWORDS = {"true": True, "false": False, **dict.fromkeys(("", "~", "null", "Null", "NULL"))}
_ACCIDENTAL_COMMENT = re.compile(r" +#[^\s#]")
_QUOTE_HINT = "Put quotes around text that starts with { or holds ': '."


class ConfigError(Exception):
    """The file cannot be applied. Each argument is one error message."""


class _Loader(yaml.BaseLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        return UNTYPED

    def scan_flow_scalar(self, style: str) -> Any:
        """Joins surrogate pairs: JSON writes an emoji as two escapes, which PyYAML keeps apart."""
        line = self.line + 1
        try:
            token = super().scan_flow_scalar(style)
            token.value = token.value.encode("utf-16", "surrogatepass").decode("utf-16")
        except (ValueError, OverflowError):
            raise ConfigError(f"line {line}: An escape in this text is not a character.") from None
        return token


@dataclass
class Document:
    data: Any = None
    # Line numbers by path, such as `rules[0].steps`.
    lines: dict[str, int] = field(default_factory=dict)
    # Totals so far, with aliases expanded.
    value_count: int = 0
    size: int = 0

    def format_error(self, path: str, message: str) -> str:
        known = path
        while known not in self.lines:
            known = known[:-1]
        return f"line {self.lines[known]}: {path + ': ' if path else ''}{message}"

    def parse(self, node: yaml.Node, path: str, level: int) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        self.value_count += 1
        self.size += len(node.value)
        if level > MAX_DEPTH:
            raise _error(node, f"This is nested deeper than the limit of {MAX_DEPTH} levels.")
        if self.value_count > MAX_VALUES or self.size > MAX_FILE_BYTES:
            limit = f"{MAX_VALUES:,} values or {MAX_FILE_BYTES:,} characters"
            raise _error(node, f"With its aliases expanded, the file passes the limit of {limit}.")
        if node.tag == "tag:yaml.org,2002:str" and isinstance(node, yaml.ScalarNode):
            return node.value
        if node.tag != UNTYPED:
            message = f"Tags such as {node.tag} are not read. Quote text that starts with !."
            raise _error(node, message)
        if isinstance(node, yaml.ScalarNode):
            return _parse_scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.parse(v, f"{path}[{n}]", level + 1) for n, v in enumerate(node.value)]
        return self._parse_mapping(node, path, level + 1)

    def _parse_mapping(self, node: yaml.Node, path: str, level: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _error(key, f"This is read as a mapping. {_QUOTE_HINT}")
            if key.value in own:
                raise _error(key, f"{key.value} is given twice.")
            if key.value == "<<" and not key.style:
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(base, yaml.MappingNode):
                        raise _error(key, "<< takes a mapping, or a list of them.")
                    merged = self.parse(base, path, level) | merged
            else:
                inner = f"{path}.{key.value}" if path else key.value
                self.lines[inner] = key.start_mark.line + 1
                own[key.value] = self.parse(value, inner, level)
        return merged | own


def _error(node: yaml.Node, message: str) -> ConfigError:
    return ConfigError(f"line {node.start_mark.line + 1}: {message}")


def _parse_scalar(node: yaml.ScalarNode) -> Any:
    text = node.value
    end: Any = node.end_mark
    if node.style:
        return text
    if text and text in KEYWORDS:
        return KEYWORDS[text]
    if re.fullmatch(r"(?a)0|-?[1-9]\d{0,30}", text):
        return int(text)
    if re.fullmatch(r"(?a)-?\d+\.\d+", text) and repr(float(text)) == text:
        return float(text)
    # As in `subject: Order #{{ data.id }}`, which would lose its second half.
    if _ACCIDENTAL_COMMENT.match(end.buffer or "", end.pointer):
        raise _error(node, "# starts a comment. Quote the text, or put a space after the #.")
    return text or None


def load(source: bytes) -> Document:
    if len(source) > MAX_FILE_BYTES:
        raise ConfigError(f"The file is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    try:
        root = yaml.compose(source, _Loader)
    except yaml.MarkedYAMLError as error:
        raise ConfigError(_describe_syntax_error(error)) from None
    except yaml.reader.ReaderError as error:
        if error.encoding == "unicode":
            line = source.decode(errors="replace").count("\n", 0, error.position) + 1
            raise ConfigError(f"line {line}: The control character here is not allowed.") from None
        line = source.count(b"\n", 0, error.position) + 1
        raise ConfigError(f"line {line}: This is not UTF-8. Save the file as UTF-8.") from None
    except RecursionError:
        raise ConfigError(f"The file is nested deeper than {MAX_DEPTH} levels.") from None
    if root is None:
        raise ConfigError("The file is empty.")
    document = Document()
    document.data = document.parse(root, "", 0)
    return document


def _describe_syntax_error(error: yaml.MarkedYAMLError) -> str:
    """Describes a syntax error without PyYAML's excerpt of the file, which may hold a secret."""
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if "'\\t'" in str(error.problem):
        return f"line {line}: YAML takes no tab here. Use spaces."
    text = (error.problem_mark.buffer or "") if error.problem_mark else ""
    if (at := text.find(":\xa0")) >= 0 and (space_line := text.count("\n", 0, at) + 1) <= line:
        return f"line {space_line}: A no-break space follows the colon. Use a plain one."
    began = f" (from line {error.context_mark.line + 1})" if error.context_mark else ""
    context = f"{error.context}{began}: " if error.context else ""
    return f"line {line}: This is not valid YAML: {context}{error.problem}. {_QUOTE_HINT}"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        # YAML preserves these line breaks only inside double quotes.
        style = '"' if re.search("[\r\x85\u2028\u2029]", text) else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)
