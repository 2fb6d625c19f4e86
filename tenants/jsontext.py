"""JSON parsing and encoding that keep the order of keys and the exact text of numbers."""

import re
from typing import Any

import msgspec

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class ExactNumber(float):
    """A float that keeps its text, such as 19.90 or 1e400, which a plain float would change."""

    __slots__ = ("text",)
    text: str

    def __str__(self) -> str:
        return self.text


def _parse_number(text: str) -> float:
    plain = float(text)
    if repr(plain) == text:
        return plain
    number = ExactNumber(plain)
    number.text = text
    return number


def _encode_custom_type(value: Any) -> Any:
    if isinstance(value, ExactNumber):
        return msgspec.Raw(value.text)
    # Subclasses of str (DRF's error details) and Django's lazy strings.
    return "".join(str(value))


_decoder = msgspec.json.Decoder(float_hook=_parse_number)
_encoder = msgspec.json.Encoder(enc_hook=_encode_custom_type)

loads = _decoder.decode
encode = _encoder.encode


def dumps(value: Any) -> str:
    return encode(value).decode()


def has_more_values(text: str, limit: int) -> bool:
    """Count the values without parsing: parsed, `[[],[],…` takes twenty times its size."""

    def count(part: str) -> int:
        return part.count(",") + part.count("[") + part.count("{")

    return len(text) > limit and count(text) > limit and count(_STRING.sub("", text)) > limit
