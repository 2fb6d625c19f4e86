"""Runs the standard library's email parser within limits that bound its time."""

import email
from collections.abc import Iterator
from contextlib import contextmanager
from email.errors import MessageError
from email.message import Message as Part
from email.policy import Compat32
from typing import Any

from channels_app.errors import BadContent

# The parser's time grows with the lines times the depth, and with the square of a header's length.
MAX_DEPTH = 12
MAX_PARTS = 500
MAX_HEADER_BYTES = 64 * 1024
MAX_ALL_HEADER_BYTES = 256 * 1024
MAX_PARAMETERS = 100

ENCODINGS = ("base64", "quoted-printable")
PARAMETER_HEADERS = ("content-type", "content-disposition")
# The standard library raises each of these for some malformed header.
_HEADER_ERRORS = (MessageError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class AsWritten(Compat32):
    """Writes headers back unchanged. Compat32 would start a new line at a form feed."""

    linesep = "\r\n"
    mangle_from_ = False

    def fold_binary(self, name: str, value: str) -> bytes:
        return f"{name}: {value}\r\n".encode(errors="surrogateescape")


@contextmanager
def refusing_bad_headers() -> Iterator[None]:
    try:
        yield
    except _HEADER_ERRORS:
        raise BadContent(
            "A header of the email cannot be read. Check its addresses, parameters and charsets."
        ) from None


class _Budget:
    """What the parts of one email may still use."""

    parts = MAX_PARTS
    header_bytes = MAX_ALL_HEADER_BYTES


class _CheckedPart(Part):
    depth = 0

    def __init__(self, policy: Any, budget: _Budget) -> None:
        super().__init__(policy)
        self.budget = budget
        budget.parts -= 1

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise BadContent(f"The email's parts are nested more than {MAX_DEPTH} deep.")
        if self.budget.parts < 0:
            raise BadContent(f"The email has more than {MAX_PARTS} parts.")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        self.budget.header_bytes -= len(name) + len(value)
        if len(value) > MAX_HEADER_BYTES or self.budget.header_bytes < 0:
            raise BadContent("The headers of the email's parts are too long.")
        if name.lower() in PARAMETER_HEADERS and value.count(";") > MAX_PARAMETERS:
            raise BadContent(f"A {name} header has more than {MAX_PARAMETERS} parameters.")
        # The library does not decode a body if a space follows "base64".
        is_encoding = name.lower() == "content-transfer-encoding"
        super().set_raw(name, value.strip() if is_encoding else value)

    def get_content_type(self) -> str:
        # Scripts forget the semicolon, as in "text/html charset=utf-8".
        return super().get_content_type().split()[0]

    def get_content_maintype(self) -> str:
        # The parser would read an attached email's base64 as that email's text.
        maintype = super().get_content_maintype()
        return "application" if maintype == "message" and is_encoded(self) else maintype


def parse(content: bytes) -> Part:
    budget = _Budget()

    def new_part(policy: Any = None) -> Part:
        return _CheckedPart(policy, budget)

    return email.message_from_bytes(content, new_part, policy=AsWritten())


def encoding_of(part: Part) -> str:
    return str(part.get("Content-Transfer-Encoding", "")).lower()


def is_encoded(part: Part) -> bool:
    return encoding_of(part) in ENCODINGS


def bytes_of(part: Part) -> bytes:
    """The decoded body of a part that is not a multipart."""
    if not part.is_multipart():
        body: Any = part.get_payload(decode=True)
        return body or b""
    # An attached email, or the blocks of a delivery status.
    children: Any = part.get_payload()
    return b"".join([child.as_bytes() for child in children])
