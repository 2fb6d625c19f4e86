"""Encodes an email's 8-bit text and long lines, which not every server takes."""

import re
from base64 import encodebytes
from email import policy
from email.message import Message as Part

from channels_app.email.headers import MAX_LINE_LENGTH
from channels_app.email.mailboxes import ascii_domain
from channels_app.email.parser import (
    PARAMETER_HEADERS,
    AsWritten,
    bytes_of,
    encoding_of,
    is_encoded,
)
from channels_app.errors import BadContent

_LONG_LINE = re.compile(rb"\n[^\n]{%d}" % (MAX_LINE_LENGTH + 2))
_ADDRESS_HEADERS = ("from", "sender", "to", "cc", "reply-to")
_DOMAIN = re.compile(r"(?<=@)[\w.-]+(?=\s*(?:[>,]|$))")
_UNQUOTED_NAME = re.compile(r'(;\s*(?:file)?name=)([^";]+)(?=;|$)', re.IGNORECASE)


def is_7bit(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content and not _LONG_LINE.search(b"\n" + content)


def as_7bit(root: Part) -> bytes:
    """The same email in short lines of ASCII. It changes `root`."""
    for part in root.walk():
        if part.is_multipart():
            # Mail programs do not show these.
            part.preamble = part.epilogue = None
        else:
            _encode_body(part)
    if "MIME-Version" not in root:
        root["MIME-Version"] = "1.0"
    if not is_7bit(content := root.as_bytes(policy=_SevenBitHeaders())):
        raise BadContent("A header of the email cannot be written in short lines of ASCII.")
    return content


def _encode_body(part: Part) -> None:
    is_text = part.get_content_maintype() == "text"
    # Its line ends have been changed, which only text survives.
    if encoding_of(part) == "binary" and not is_text:
        raise BadContent("A part has the transfer encoding binary. Use base64.")
    if is_7bit(str(part.get_payload()).encode() if is_encoded(part) else bytes_of(part)):
        return
    body = bytes_of(part)
    del part["Content-Transfer-Encoding"]
    part["Content-Transfer-Encoding"] = "base64"
    part.set_payload(encodebytes(body).decode())
    # Scripts often send UTF-8 and name no charset, which would mean ASCII.
    is_utf8 = not body.isascii() and body.decode(errors="replace").encode() == body
    if is_text and is_utf8 and not part.get_content_charset():
        _declare_utf8(part)


def _declare_utf8(part: Part) -> None:
    # `set_param` would replace the 8-bit characters of a file's name.
    written = (value for name, value in part.raw_items() if name.lower() == "content-type")
    content_type = next(written, "text/plain").rstrip("; \t")
    del part["Content-Type"]
    part.set_raw("Content-Type", f"{content_type}; charset=utf-8")


class _SevenBitHeaders(AsWritten):
    def fold_binary(self, name: str, value: str) -> bytes:
        if is_7bit(field := super().fold_binary(name, value)):
            return field
        return super().fold_binary(name, _refold(name, _utf8(value)))


def _utf8(value: str) -> str:
    try:
        return value.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise BadContent("A header has bytes that are neither ASCII nor UTF-8.") from None


def _refold(name: str, value: str) -> str:
    value = "".join(value.splitlines())
    if name.lower() in _ADDRESS_HEADERS:
        value = _DOMAIN.sub(lambda domain: ascii_domain(domain[0]), value)
    # Ids, as in References, must be folded but never encoded.
    if value.isascii():
        fits = len(name) + len(value) < MAX_LINE_LENGTH - 2
        return value if fits else re.sub(" +", "\r\n ", value)
    if name.lower() in PARAMETER_HEADERS:
        # The library would end a file's name at its first space.
        value = _UNQUOTED_NAME.sub(r'\1"\2"', value)
    folded = policy.SMTP.header_factory(name, value).fold(policy=policy.SMTP)
    value = str(folded).partition(":")[2].strip()
    # The library decodes encoded words, and may write a line break in one as it is.
    if re.search(r"[\r\n]", re.sub(r"\r\n[ \t]", "", value)):
        raise BadContent(f"The header {name[:100]} has an encoded line break.")
    return value
