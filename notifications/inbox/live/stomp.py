"""Parses and encodes STOMP 1.2 frames."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

MAX_FRAME_BYTES = 8 * 1024
HEART_BEAT = "\n"
# For compatibility with STOMP 1.0, these frames' headers are not escaped.
UNESCAPED_COMMANDS = ("CONNECT", "CONNECTED")
ESCAPES = {"\\": "\\\\", "\r": "\\r", "\n": "\\n", ":": "\\c"}

_ESCAPING = str.maketrans(ESCAPES)
_UNESCAPES = {escape: character for character, escape in ESCAPES.items()}
_ESCAPE = re.compile(r"\\.?", re.DOTALL)
_END_OF_LINE = re.compile(r"\r?\n")
_END_OF_HEAD = re.compile(rb"\r?\n\r?\n|\0")


class StompError(Exception):
    """Ends the connection. The message goes to the client, in a header."""


@dataclass(frozen=True, slots=True)
class Frame:
    command: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""

    def require(self, name: str) -> str:
        if name not in self.headers:
            raise StompError(f"{self.command} needs the header {name}.")
        return self.headers[name]

    def encode(self) -> bytes:
        table = {} if self.command in UNESCAPED_COMMANDS else _ESCAPING
        lines = [f"{k.translate(table)}:{v.translate(table)}" for k, v in self.headers.items()]
        if self.body:
            lines.append(f"content-length:{len(self.body)}")
        return "\n".join([self.command, *lines, "", ""]).encode() + self.body + b"\0"


class Parser:
    """An incremental parser: one call of `feed` may bring part of a frame, or several frames."""

    def __init__(self) -> None:
        self._buffer = b""

    def feed(self, data: bytes) -> Iterator[Frame]:
        self._buffer += data
        while frame := self._next_frame():
            yield frame

    def _next_frame(self) -> Frame | None:
        self._buffer = self._buffer.lstrip(b"\r\n")
        frame, size = _parse_frame(self._buffer[:MAX_FRAME_BYTES])
        if frame is None and len(self._buffer) >= MAX_FRAME_BYTES:
            raise StompError(f"The limit of a frame is {MAX_FRAME_BYTES} bytes.")
        self._buffer = self._buffer[size:]
        return frame


def _parse_frame(data: bytes) -> tuple[Frame | None, int]:
    """Returns the first frame and its size, or (None, 0) if it is incomplete."""
    if not (head_end := _END_OF_HEAD.search(data)):
        return None, 0
    if head_end[0] == b"\0":
        raise StompError("A frame needs a blank line after its headers.")
    command, headers = _parse_head(data[: head_end.start()])
    start = head_end.end()
    if (length := headers.pop("content-length", None)) is None:
        end = data.find(b"\0", start)
    elif re.fullmatch(r"[0-9]{1,9}", length):
        end = start + int(length)
    else:
        raise StompError("content-length must be a number of bytes.")
    if not 0 <= end < len(data):
        return None, 0
    if data[end]:
        raise StompError("The body is longer than its content-length.")
    return Frame(command, headers, data[start:end]), end + 1


def _parse_head(head: bytes) -> tuple[str, dict[str, str]]:
    try:
        command, *lines = _END_OF_LINE.split(head.decode())
    except UnicodeDecodeError:
        raise StompError("Headers must be UTF-8.") from None
    headers: dict[str, str] = {}
    for line in lines:
        name, colon, value = line.partition(":")
        if not colon:
            raise StompError("A header must be a name, a colon and a value.")
        if command not in UNESCAPED_COMMANDS:
            name, value = _unescape(name), _unescape(value)
        headers.setdefault(name, value)
    return command, headers


def _unescape(text: str) -> str:
    try:
        return _ESCAPE.sub(lambda escape: _UNESCAPES[escape[0]], text)
    except KeyError:
        raise StompError("A header has an undefined escape.") from None
