"""Reads an email that its sender has written whole, as SMTP clients and Django do.

`clean` checks it once, at intake. Most providers then send its bytes as they are. `to_parts` takes
it apart for the providers whose APIs have only fields.
"""

import email
import hashlib
import mimetypes
import re
from base64 import encodebytes
from collections.abc import Iterator
from dataclasses import dataclass, replace
from email import policy
from email.errors import InvalidHeaderDefect, MessageError
from email.generator import BytesGenerator
from email.message import Message as Part
from email.utils import getaddresses, unquote
from functools import lru_cache
from io import BytesIO
from typing import Any

import webencodings

from channels_app.email.headers import MAX_LINE_LENGTH, STANDARD_HEADERS, flatten
from channels_app.email.mailboxes import Mailbox, ascii_domain, parse_mailbox
from channels_app.errors import BadContent
from channels_app.messages import Attachment, Message, RawEmail

# These bound the parser's time, which grows with the lines times the depth of the parts.
MAX_LINES = 1_000_000
MAX_DEPTH = 12
MAX_PARTS = 500
MAX_HEADER_BYTES = 64 * 1024

_FIELD = re.compile(rb"([!-9;-~]+)[ \t]*:.*\n(?:[ \t].*\n)*")
_LINE_END = re.compile(rb"\r\n?|\n")
_LONG_LINE = re.compile(rb"\n[^\n]{%d}" % (MAX_LINE_LENGTH + 2))
# Blind copies must stay hidden, and the receiving server sets the Return-Path.
_REMOVED_HEADERS = re.compile(r"(resent-)?bcc|return-path|x-metadata|x-tidings-.*")
# These lose their meaning, or their signature, if they are taken apart.
_INDIVISIBLE_TYPES = re.compile(r"multipart/(signed|encrypted|report)|application/(x-)?pkcs7-mime")
_BODY_TYPES = {"text/plain": "text", "text/html": "html"}
_ADDRESS_HEADERS = ("from", "sender", "to", "cc", "reply-to")
_DOMAIN = re.compile(r"(?<=@)[\w.-]+(?=\s*(?:[>,]|$))")
_ENCODINGS = ("base64", "quoted-printable")
# The standard library's header parser raises each of these for some malformed input.
_HEADER_ERRORS = (MessageError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
_NOT_ONE_SENDER = 'From must be one address, such as "Acme, Inc." <hello@example.com>.'
_AS_WRITTEN = policy.compat32.clone(linesep="\r\n", max_line_length=None, mangle_from_=False)


@dataclass(frozen=True, slots=True)
class CleanEmail:
    # 7-bit, with CRLF line ends, and without the headers that must not be sent on.
    content: bytes
    # Empty if it has no From header.
    sender: str
    subject: str
    text: str
    html: str
    # The values of the X-Tidings-… headers, by the rest of their names in lower case.
    options: dict[str, str]
    # The type of a part that `to_parts` cannot keep, if there is one.
    special_type: str
    # The same when it is sent again. Empty if nothing tells a resend from a new message.
    fingerprint: bytes


def split(content: bytes) -> tuple[list[tuple[str, bytes]], bytes]:
    """Each header field as it is written, with its name in lower case; and the rest."""
    fields, end = [], 0
    while field := _FIELD.match(content, end, MAX_HEADER_BYTES):
        fields.append((field[1].decode().lower(), field[0]))
        end = field.end()
    return fields, content[end:]


def clean(content: bytes) -> CleanEmail:
    """Raises BadContent, with the cause, if the email cannot be sent."""
    fields, body = split(_normalise_lines(content))
    if not fields or not (body.startswith(b"\r\n") or not body):
        raise BadContent(
            f"An email is its headers, of at most {MAX_HEADER_BYTES:,} bytes, then an empty line"
            " and then its body."
        )
    options = {
        name.removeprefix("x-tidings-"): _decode_header(_value_of(field))
        for name, field in fields
        if name.startswith("x-tidings-")
    }
    kept = [field for name, field in fields if not _REMOVED_HEADERS.fullmatch(name)]
    content = b"".join([*kept, body or b"\r\n"])
    root = _parse(content)
    if not _is_7bit(content):
        root = _parse(content := _as_7bit(root))
    subject, bodies = _decode_header(root.get("Subject", "")), _bodies(root)
    text, html = (_text_of(bodies[name]) if name in bodies else "" for name in ("text", "html"))
    return CleanEmail(
        content,
        _sender(root),
        subject,
        text,
        html,
        options,
        _special_type(root),
        _fingerprint(root),
    )


def _normalise_lines(content: bytes) -> bytes:
    """A lone CR or LF could end the message early at the next server."""
    line_feeds, returns = content.count(b"\n"), content.count(b"\r")
    if max(line_feeds, returns) > MAX_LINES:
        raise BadContent(f"The email has more than {MAX_LINES:,} lines.")
    if not line_feeds == returns == content.count(b"\r\n"):
        content = _LINE_END.sub(b"\r\n", content)
    content = content.removeprefix(b"\xef\xbb\xbf")
    return content if content.endswith(b"\r\n") else content + b"\r\n"


def _parse(content: bytes) -> Part:
    parts = 0

    def new_part(policy: Any = _AS_WRITTEN) -> Part:
        nonlocal parts
        if (parts := parts + 1) > MAX_PARTS:
            raise BadContent(f"The email has more than {MAX_PARTS} parts.")
        return _CheckedPart(policy)

    return email.message_from_bytes(content, new_part, policy=_AS_WRITTEN)


class _CheckedPart(Part):
    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise BadContent(f"The email's parts are nested more than {MAX_DEPTH} deep.")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if len(value) > MAX_HEADER_BYTES:
            raise BadContent(f"A header of the email has more than {MAX_HEADER_BYTES:,} bytes.")
        super().set_raw(name, value)


def _is_7bit(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content and not _LONG_LINE.search(b"\n" + content)


def _as_7bit(root: Part) -> bytes:
    """Encode 8-bit text and long lines, which not every server takes. The meaning is unchanged."""
    for part in root.walk():
        encoding = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
        if encoding == "binary" and part.get_content_maintype() not in ("text", "multipart"):
            raise BadContent("A part has the transfer encoding binary. Use base64.")
        _encode_headers(part)
        if part.is_multipart():
            # Mail programs do not show these.
            part.preamble = part.epilogue = None
        elif not _is_7bit(_undecoded(part, encoding)):
            body = _bytes_of(part)
            del part["Content-Transfer-Encoding"]
            part["Content-Transfer-Encoding"] = "base64"
            part.set_payload(encodebytes(body).decode())
            if part.get_content_maintype() == "text" and not part.get_content_charset():
                _declare_utf8(part, body)
    if "MIME-Version" not in root:
        root["MIME-Version"] = "1.0"
    output = BytesIO()
    BytesGenerator(output, policy=_AS_WRITTEN).flatten(root)
    if not _is_7bit(content := output.getvalue()):
        raise BadContent("A header of the email cannot be written in short lines of ASCII.")
    return content


def _undecoded(part: Part, encoding: str) -> bytes:
    return str(part.get_payload()).encode() if encoding in _ENCODINGS else _bytes_of(part)


def _encode_headers(part: Part) -> None:
    fields = list(part.raw_items())
    for name, _ in fields:
        del part[name]
    for name, value in fields:
        if not _is_7bit(f"{name}: ".encode() + value.encode(errors="surrogateescape")):
            value = _refold(name, _utf8(value))
        part.set_raw(name, value)


def _refold(name: str, value: str) -> str:
    value = "".join(value.splitlines())
    if name.lower() in _ADDRESS_HEADERS:
        value = _DOMAIN.sub(lambda domain: ascii_domain(domain[0]), value)
    # Ids, as in References, must be folded but never encoded.
    if value.isascii():
        return (
            value if len(name) + len(value) < MAX_LINE_LENGTH - 2 else re.sub(" +", "\r\n ", value)
        )
    try:
        folded = policy.SMTP.header_factory(name, value).fold(policy=policy.SMTP)
    except _HEADER_ERRORS:
        raise BadContent(f"The header {name} cannot be read.") from None
    return str(folded).partition(":")[2].strip()


def _declare_utf8(part: Part, body: bytes) -> None:
    """Scripts often send UTF-8 and name no charset, which would mean ASCII."""
    if not body.isascii() and body.decode(errors="replace").encode() == body:
        part.set_param("charset", "utf-8")


def _utf8(value: str) -> str:
    try:
        return value.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise BadContent("A header has bytes that are neither ASCII nor UTF-8.") from None


def _value_of(field: bytes) -> str:
    return field.partition(b":")[2].decode(errors="replace")


def _decode_header(value: str) -> str:
    value = value.replace("\r\n", "")
    if "=?" in value:
        value = str(policy.default.header_factory("Subject", value))
    return flatten(value)


def _mailboxes(root: Part, *names: str) -> list[tuple[str, str]]:
    values = [value.replace("\r\n", "") for name in names for value in root.get_all(name, ())]
    return [(_decode_header(name), address) for name, address in getaddresses(values) if address]


def _sender(root: Part) -> str:
    """There must be exactly one, or a reader could show an address that we did not check."""
    if not (values := root.get_all("From")):
        return ""
    if len(values) > 1 or len(values[0]) > 2 * MAX_LINE_LENGTH:
        raise BadContent(_NOT_ONE_SENDER)
    return _parse_sender(values[0].replace("\r\n", ""))


@lru_cache(1024)
def _parse_sender(value: str) -> str:
    try:
        header: Any = policy.default.header_factory("From", value)
        (address,) = header.addresses
    except _HEADER_ERRORS:
        raise BadContent(_NOT_ONE_SENDER) from None
    if any(isinstance(defect, InvalidHeaderDefect) for defect in header.defects):
        raise BadContent(_NOT_ONE_SENDER)
    name = flatten(address.display_name)[:90]
    return Mailbox(name, parse_mailbox(address.addr_spec).address).readable


def _leaves(part: Part, parent_type: str = "") -> Iterator[tuple[Part, str]]:
    """Each part that is not a multipart, with its parent's type. An attached email is one part."""
    if part.is_multipart() and part.get_content_maintype() == "multipart":
        child: Any
        for child in part.get_payload():
            yield from _leaves(child, part.get_content_type())
    else:
        yield part, parent_type


def _bodies(root: Part) -> dict[str, Part]:
    """The parts that are the email's `text` and `html`."""
    found: dict[str, Part] = {}
    for part, _ in _leaves(root):
        name = _BODY_TYPES.get(part.get_content_type())
        if name and part.get_content_disposition() != "attachment" and not part.get_filename():
            found.setdefault(name, part)
    return found


def _bytes_of(part: Part) -> bytes:
    payload: Any = part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True)
    return payload.as_bytes(policy=_AS_WRITTEN) if isinstance(payload, Part) else payload or b""


def _text_of(part: Part) -> str:
    # Mail programs read an unknown charset as UTF-8 too.
    encoding = webencodings.lookup(part.get_content_charset("utf-8")) or webencodings.UTF8
    text: str = webencodings.decode(_bytes_of(part), encoding)[0]
    return text.replace("\r\n", "\n").replace("\0", "")


def _special_type(root: Part) -> str:
    for part in root.walk():
        if _INDIVISIBLE_TYPES.fullmatch(part.get_content_type()):
            return part.get_content_type()
    for part, parent_type in _leaves(root):
        is_usual = part.get_content_type() in (*_BODY_TYPES, "text/calendar")
        is_text = part.get_content_maintype() == "text"
        if parent_type == "multipart/alternative" and is_text and not is_usual:
            return part.get_content_type()[:100]
    return ""


def _fingerprint(root: Part) -> bytes:
    """Hashes the parts and not the bytes, as a client may write new boundaries for a resend."""
    if not (identity := root.get("Message-ID") or root.get("Date")):
        return b""
    digest = hashlib.sha256(f"{identity}\0{root.get('From')}\0{root.get('Subject')}".encode())
    for part in root.walk():
        digest.update(b"\0" if part.is_multipart() else f"\0{part.get_payload()}".encode())
    return digest.digest()


def addressees(raw: RawEmail) -> dict[str, str]:
    """The names in the email's To and Cc headers, by address in lower case."""
    fields = [field for name, field in split(raw.content)[0] if name in ("to", "cc")]
    root = _parse(b"".join(fields))
    return {address.lower(): name for name, address in _mailboxes(root, "To", "Cc")}


def to_parts(message: Message) -> tuple[Message, list[Mailbox], str]:
    """The message with fields in place of its `raw` email; its Reply-To; and its Message-ID."""
    assert message.raw
    root = _parse(message.raw.content)
    bodies = _bodies(root)
    text, html = (_text_of(bodies[name]) if name in bodies else "" for name in ("text", "html"))
    files = [_attachment(part, html) for part, _ in _leaves(root) if part not in bodies.values()]
    headers = {
        name: ", ".join(map(_decode_header, root.get_all(name, ())))
        for name in root
        if not STANDARD_HEADERS.fullmatch(name)
    }
    parts = replace(
        message,
        raw=None,
        name=addressees(message.raw).get(message.address.lower(), ""),
        subject=_decode_header(root.get("Subject", "")),
        text=text,
        html=html,
        attachments=tuple(files),
        # Our only headers are for unsubscribing, and the email's own take their place.
        headers=headers if "List-Unsubscribe" in root else headers | dict(message.headers),
    )
    reply_to = [Mailbox(name, address) for name, address in _mailboxes(root, "Reply-To")]
    return parts, reply_to, flatten(root.get("Message-ID", ""))


def _attachment(part: Part, html: str) -> Attachment:
    content_id = unquote(str(part.get("Content-ID", "")).strip())
    if part.get_content_disposition() == "attachment" and f"cid:{content_id}" not in html:
        content_id = ""
    extension = mimetypes.guess_extension(part.get_content_type()) or ""
    filename = _decode_header(part.get_filename("")) or f"attachment{extension}"
    content_type = flatten(part.get("Content-Type", "text/plain"))
    return Attachment(filename, content_type, _bytes_of(part), content_id)
