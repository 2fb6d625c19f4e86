"""Writes a message as an email: 7-bit, with CRLF line ends and no line over 998 bytes.

The standard library's generators are not used: they cost more than all the rest of a delivery.
Fixed boundaries are safe, because every body is quoted-printable or base64, and neither of
those can contain "=_".
"""

import re
import time
from base64 import b64encode, encodebytes
from binascii import b2a_qp
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import formataddr, formatdate, unquote
from functools import lru_cache
from string import punctuation
from urllib.parse import quote

import idna

from channels_app.errors import BadContent
from channels_app.messages import Attachment, Message

MAX_LINE_LENGTH = 998

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"(?=.{{1,64}}@){_ATOM}(\.{_ATOM})*@([A-Za-z0-9-]+\.)*[A-Za-z0-9-]+")
_NAME_AND_ADDRESS = re.compile(r"(.{0,200})<([^<>]+)>")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")
# As many bytes as fit an encoded word, ending on a whole character.
_UTF8_CHUNK = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)
_HEADER_NAME = re.compile(r"[!-9;-~]{1,76}")
_RESERVED_HEADERS = re.compile(
    r"from|sender|to|cc|bcc|reply-to|subject|date|message-id|mime-version|return-path"
    r"|content-(type|transfer-encoding|disposition)|resent-.*",
    re.IGNORECASE,
)
# Multipart and message types may not be base64, so such files are sent as application/octet-stream.
_ATTACHMENT_TYPE = re.compile(
    r"(?!multipart/|message/)[\w.+-]{1,100}/[\w.+-]{1,100}(; ?[\w-]{1,40}=\"?[\w.-]{1,40}\"?){0,5}",
    re.ASCII | re.IGNORECASE,
)
_PLAIN_FILENAME = re.compile(r"[\w .,()+-]{1,200}", re.ASCII)
# The sender's name and address are the same on nearly every message.
_format_address = lru_cache(1024)(formataddr)


@dataclass(frozen=True, slots=True)
class Mailbox:
    name: str
    # ASCII, with the domain in punycode.
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    def __str__(self) -> str:
        return _format_address((self.name, self.address)) if self.name else self.address


@dataclass(frozen=True, slots=True)
class Email:
    message_id: str
    # The main address first, then cc and bcc, each once.
    recipients: tuple[str, ...]
    headers: str
    content: bytes


def flatten(text: str) -> str:
    """Put text on one line, so that it cannot inject a header."""
    return (text if text.isprintable() else _CONTROL_CHARACTERS.sub(" ", text)).strip()


def parse_mailbox(text: str) -> Mailbox:
    """Parse "a@example.com" or "Name <a@example.com>". Raises BadContent if it is neither."""
    name, address = "", text.strip()
    if named := _NAME_AND_ADDRESS.fullmatch(address):
        name, address = flatten(unquote(named[1].strip())), named[2]
    local, _, domain = address.rpartition("@")
    if not local.isascii():
        raise BadContent(f"{address[:254]!r} has non-ASCII characters before the @.")
    if not domain.isascii():
        try:
            address = f"{local}@{idna.encode(domain, uts46=True).decode()}"
        except idna.IDNAError:
            raise BadContent(f"{domain[:254]!r} is not a domain.") from None
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise BadContent(f"{text[:254]!r} is not an email address.")
    return Mailbox(name, address)


def _encoded_words(text: str) -> str:
    words = _UTF8_CHUNK.findall(text.encode(errors="replace"))
    return "\r\n ".join([f"=?utf-8?b?{b64encode(word).decode()}?=" for word in words])


def encode_subject(text: str) -> str:
    text = flatten(text)
    # Text that looks like an encoded word is encoded, so that it is read as it was written.
    plain = text.isascii() and "=?" not in text and len(text) < MAX_LINE_LENGTH - len("Subject: ")
    return text if plain else _encoded_words(text)


@lru_cache(1)
def _format_date(second: int) -> str:
    return formatdate(second, usegmt=True).replace("GMT", "+0000")


def _extra_header(name: str, value: str) -> str:
    if not _HEADER_NAME.fullmatch(name) or _RESERVED_HEADERS.fullmatch(name):
        raise BadContent(f"{name[:100]!r} cannot be set as an email header.")
    value = flatten(value)
    if name.lower() == "list-unsubscribe" and not value.isascii():
        value = quote(value, safe=f"{punctuation} ", errors="replace")
    if not value.isascii():
        return f"{name}: {_encoded_words(value)}"
    # ASCII is folded at spaces and never encoded: List-Unsubscribe must stay a URL.
    line = f"{name}: {value}"
    return line if len(line) <= MAX_LINE_LENGTH else re.sub(" +", "\r\n ", line)


def _text_part(subtype: str, text: str) -> bytes:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")
    return (
        f"Content-Type: text/{subtype}; charset=utf-8\r\n"
        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
    ).encode() + b2a_qp(lines).replace(b"\n", b"\r\n")


def _filename_parameter(name: str) -> str:
    name = flatten(name) or "attachment"
    if _PLAIN_FILENAME.fullmatch(name):
        return f'filename="{name}"'
    pieces = [quote(piece, safe="") for piece in _UTF8_CHUNK.findall(name.encode(errors="replace"))]
    if len(pieces) == 1:
        return f"filename*=utf-8''{pieces[0]}"
    pieces[0] = f"utf-8''{pieces[0]}"
    return ";\r\n ".join(f"filename*{number}*={piece}" for number, piece in enumerate(pieces))


def _attachment_part(file: Attachment) -> bytes:
    usable = _ATTACHMENT_TYPE.fullmatch(file.content_type)
    return (
        f"Content-Type: {file.content_type if usable else 'application/octet-stream'}\r\n"
        f"Content-Disposition: attachment;\r\n {_filename_parameter(file.filename)}\r\n"
        "Content-Transfer-Encoding: base64\r\n\r\n"
    ).encode() + encodebytes(file.content).replace(b"\n", b"\r\n")


def _multipart(subtype: str, parts: Iterable[bytes]) -> bytes:
    boundary = f"=_tidings_{subtype}"
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"\r\n'
    delimiter = f"\r\n--{boundary}".encode()
    return (delimiter + b"\r\n").join([head.encode(), *parts]) + (delimiter + b"--")


def _body(message: Message) -> bytes:
    if message.text and message.html:
        parts = [_text_part("plain", message.text), _text_part("html", message.html)]
        body = _multipart("alternative", parts)
    else:
        body = _text_part("html" if message.html else "plain", message.html or message.text)
    if message.attachments:
        body = _multipart("mixed", [body, *map(_attachment_part, message.attachments)])
    return body if body.endswith(b"\r\n") else body + b"\r\n"


def build(message: Message, sender: Mailbox) -> Email:
    """Build the email, with no Bcc header. Raises BadContent for an invalid address or header."""
    to, cc = parse_mailbox(message.address), [parse_mailbox(text) for text in message.cc]
    message_id = f"<{quote(message.id, safe='')}@{sender.domain}>"
    lines = [f"From: {sender}", f"To: {to}"]
    if cc:
        lines.append("Cc: " + ",\r\n ".join(map(str, cc)))
    if message.reply_to:
        lines.append(f"Reply-To: {parse_mailbox(message.reply_to)}")
    lines += [
        f"Subject: {encode_subject(message.subject)}",
        f"Date: {_format_date(int(time.time()))}",
        f"Message-ID: {message_id}",
        *[_extra_header(name, value) for name, value in message.headers.items()],
        "MIME-Version: 1.0\r\n",
    ]
    headers = "\r\n".join(lines)
    if len(headers) > MAX_LINE_LENGTH and max(map(len, headers.split("\r\n"))) > MAX_LINE_LENGTH:
        raise BadContent(f"An email header does not fit in lines of {MAX_LINE_LENGTH} characters.")
    recipients = [box.address for box in (to, *cc, *map(parse_mailbox, message.bcc))]
    content = headers.encode() + _body(message)
    return Email(message_id, tuple(dict.fromkeys(recipients)), headers, content)
