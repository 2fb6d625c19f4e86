"""JSON that keeps the producer's key order and the spelling of its numbers."""

import re
from typing import Any

import msgspec

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class Number(float):
    """A number such as 19.90 or 1e400, which a plain float would respell."""

    __slots__ = ("text",)
    text: str

    def __str__(self) -> str:
        return self.text


def _read_number(text: str) -> float:
    plain = float(text)
    if repr(plain) == text:
        return plain
    number = Number(plain)
    number.text = text
    return number


def _write(value: Any) -> Any:
    if isinstance(value, Number):
        return msgspec.Raw(value.text)
    # Subclasses of str (DRF's error details) and Django's lazy strings.
    return "".join(str(value))


_decoder = msgspec.json.Decoder(float_hook=_read_number)
_encoder = msgspec.json.Encoder(enc_hook=_write)

loads = _decoder.decode
encode = _encoder.encode


def dumps(value: Any) -> str:
    return encode(value).decode()


def has_more_values(text: str, limit: int) -> bool:
    """Without parsing it: `[[],[],…` takes twenty times its size in memory."""

    def marks(part: str) -> int:
        return part.count(",") + part.count("[") + part.count("{")

    return len(text) > limit and marks(text) > limit and marks(_STRING.sub("", text)) > limit
