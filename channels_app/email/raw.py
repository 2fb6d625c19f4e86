"""Reads an email that its sender has written whole, as SMTP clients and Django do.

`clean` checks it once, at intake. Most providers then send its bytes as they are. `to_parts` takes
it apart for the providers whose APIs have only fields.
"""

import hashlib
import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from email import policy
from email.errors import InvalidHeaderDefect
from email.message import Message as Part
from email.utils import getaddresses, parseaddr, unquote
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from channels_app.email.charsets import decode, decode_header
from channels_app.email.headers import MAX_LINE_LENGTH, STANDARD_HEADERS, flatten
from channels_app.email.mailboxes import MAX_NAME_LENGTH, Mailbox, parse_mailbox
from channels_app.email.parser import MAX_HEADER_BYTES, bytes_of, parse, refusing_bad_headers
from channels_app.email.seven_bit import as_7bit, is_7bit
from channels_app.errors import BadContent
from channels_app.messages import Attachment, Message, RawEmail

MAX_LINES = 1_000_000

_FIELD = re.compile(rb"([!-9;-~]+)[ \t]*(:.*\n(?:[ \t].*\n)*)")
_LINE_END = re.compile(rb"\r\n?|\n")
# Blind copies must stay hidden, and the receiving server sets the Return-Path.
_REMOVED_HEADERS = re.compile(r"(resent-)?bcc|return-path|x-metadata|x-tidings-.*")
# These lose their meaning, or their signature, if they are taken apart.
_INDIVISIBLE_TYPES = re.compile(r"multipart/(signed|encrypted|report)|application/(x-)?pkcs7-mime")
_BODY_TYPES = {"text/plain": "text", "text/html": "html"}
_REPEATED_ADDRESS = re.compile(r"\A\s*([^\s<>]+)\s*<\1>\s*\Z")
_NOT_ONE_SENDER = 'From must be one address, such as "Acme, Inc." <hello@example.com>.'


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
    """Each header field, with its name in lower case; and the rest."""
    fields, end = [], 0
    while field := _FIELD.match(content, end):
        # Mail programs read "From : a" as a header, but the parser would end the headers there.
        fields.append((field[1].decode().lower(), field[1] + field[2]))
        end = field.end()
    return fields, content[end:]


@refusing_bad_headers()
def clean(content: bytes) -> CleanEmail:
    """Raises BadContent, with the cause, if the email cannot be sent."""
    fields, body = split(content := _normalise_lines(content))
    if len(content) - len(body) > MAX_HEADER_BYTES:
        raise BadContent(f"The email has more than {MAX_HEADER_BYTES:,} bytes of headers.")
    if not fields or not (body.startswith(b"\r\n") or not body):
        raise BadContent("An email is its headers, then an empty line, and then its body.")
    options = {
        name.removeprefix("x-tidings-"): decode_header(_value_of(field))
        for name, field in fields
        if name.startswith("x-tidings-")
    }
    kept = [field for name, field in fields if not _REMOVED_HEADERS.fullmatch(name)]
    content = b"".join([*kept, body or b"\r\n"])
    root = parse(content)
    if any(part.get_content_maintype() == "multipart" for part, _ in _leaves(root)):
        raise BadContent("A multipart's body lacks the boundary that its Content-Type names.")
    if not is_7bit(content):
        root = parse(content := as_7bit(root))
    subject = decode_header(root.get("Subject", ""))
    text, html = _text_and_html(_bodies(root))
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


def _value_of(field: bytes) -> str:
    return field.partition(b":")[2].decode(errors="replace")


def _mailboxes(root: Part, *names: str) -> list[tuple[str, str]]:
    values = [value.replace("\r\n", "") for name in names for value in root.get_all(name, ())]
    # An unquoted comma in a name, as in "Doe, Jo <jo@example.com>", gives an entry with no "@".
    found = {address: name for name, address in getaddresses(values) if "@" in address}
    return [(decode_header(name), address) for address, name in found.items()]


def _sender(root: Part) -> str:
    """There must be exactly one, or a reader could show an address that we did not check."""
    if not (values := root.get_all("From")):
        return ""
    if len(values) > 1 or len(values[0]) > 2 * MAX_LINE_LENGTH:
        raise BadContent(_NOT_ONE_SENDER)
    return _parse_sender(values[0].replace("\r\n", ""))


@lru_cache(1024)
def _parse_sender(value: str) -> str:
    # Scripts often repeat the address as its name, without the quotes that it then needs.
    value = _REPEATED_ADDRESS.sub(r"\1", value)
    name, address = parseaddr(value)
    # Encoded words are checked as plain text: readers differ on an address that is inside one,
    # and scripts often put one in quotes, which the strict parser refuses.
    header: Any = policy.default.header_factory("From", value.replace("=?", "=="))
    is_invalid = any(isinstance(defect, InvalidHeaderDefect) for defect in header.defects)
    if is_invalid or [each.addr_spec for each in header.addresses] != [address]:
        raise BadContent(_NOT_ONE_SENDER)
    return Mailbox(decode_header(name)[:MAX_NAME_LENGTH], parse_mailbox(address).address).readable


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
    for part, parent_type in _leaves(root):
        name = _BODY_TYPES.get(part.get_content_type())
        # Such as a list's footer. As the `text`, it would be hidden from whoever reads the HTML.
        follows_html = "html" in found and parent_type != "multipart/alternative"
        is_file = part.get_filename() or part.get_content_disposition() == "attachment"
        if name and not (is_file or follows_html):
            found.setdefault(name, part)
    return found


def _text_and_html(bodies: dict[str, Part]) -> tuple[str, str]:
    text, html = (_text_of(bodies[name]) if name in bodies else "" for name in ("text", "html"))
    return text, html


def _text_of(part: Part) -> str:
    text = decode(bytes_of(part), part.get_content_charset(""))
    return text.replace("\r\n", "\n").replace("\0", "")


def _special_type(root: Part) -> str:
    for part in root.walk():
        if _INDIVISIBLE_TYPES.fullmatch(part.get_content_type()):
            return part.get_content_type()
    for part, parent_type in _leaves(root):
        is_usual = part.get_content_type() in (*_BODY_TYPES, "text/calendar")
        is_text = part.get_content_maintype() == "text"
        if parent_type == "multipart/alternative" and is_text and not is_usual:
            return flatten(part.get_content_type())[:100]
    return ""


def _fingerprint(root: Part) -> bytes:
    """Hashes the parts and not the bytes, as a client may write new boundaries for a resend."""
    if not (identity := root.get("Message-ID") or root.get("Date")):
        return b""
    digest = hashlib.sha256(f"{identity}\0{root.get('From')}\0{root.get('Subject')}".encode())
    for part in root.walk():
        digest.update(b"\0" if part.is_multipart() else f"\0{part.get_payload()}".encode())
    return digest.digest()


@refusing_bad_headers()
def addressees(raw: RawEmail) -> dict[str, str]:
    """The names in the email's To and Cc headers, by address in lower case."""
    fields = [field for name, field in split(raw.content)[0] if name in ("to", "cc")]
    root = parse(b"".join(fields))
    return {address.lower(): name for name, address in _mailboxes(root, "To", "Cc")}


@refusing_bad_headers()
def to_parts(message: Message) -> tuple[Message, list[Mailbox], str]:
    """The message with fields in place of its `raw` email; its Reply-To; and its Message-ID."""
    assert message.raw
    root = parse(message.raw.content)
    bodies = _bodies(root)
    text, html = _text_and_html(bodies)
    files = [_attachment(part, html) for part, _ in _leaves(root) if part not in bodies.values()]
    headers = _other_headers(root)
    parts = replace(
        message,
        raw=None,
        name=addressees(message.raw).get(message.address.lower(), ""),
        subject=decode_header(root.get("Subject", "")),
        text=text,
        html=html,
        attachments=tuple(files),
        # Our only headers are for unsubscribing, and the email's own take their place.
        headers=headers if "List-Unsubscribe" in root else headers | dict(message.headers),
    )
    reply_to = [Mailbox(name, address) for name, address in _mailboxes(root, "Reply-To")]
    return parts, reply_to, flatten(root.get("Message-ID", ""))


def _other_headers(root: Part) -> dict[str, str]:
    """The APIs take each name once, so the values of a repeated header are joined."""
    spellings: dict[str, str] = {}
    values = defaultdict(list)
    for name, value in root.items():
        if not STANDARD_HEADERS.fullmatch(name):
            values[spellings.setdefault(name.lower(), name)].append(decode_header(value))
    return {name: ", ".join(each) for name, each in values.items()}


def _attachment(part: Part, html: str) -> Attachment:
    content_id = unquote(str(part.get("Content-ID", "")).strip())
    is_shown = f"cid:{content_id}" in html or f"cid:{quote(content_id)}" in html
    if part.get_content_disposition() == "attachment" and not is_shown:
        content_id = ""
    extension = mimetypes.guess_extension(part.get_content_type()) or ""
    filename = decode_header(part.get_filename("")) or f"attachment{extension}"
    content_type = flatten(part.get("Content-Type", "text/plain"))
    return Attachment(filename, content_type, bytes_of(part), content_id)
