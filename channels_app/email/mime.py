"""Writes a message as an email: 7-bit, with CRLF line ends and no line over 998 bytes.

The standard library's generators are not used: they cost more than all the rest of a delivery.
Fixed boundaries are safe, because every body is quoted-printable or base64, and neither of
those can contain "=_".
"""

import re
import time
from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import formatdate
from functools import lru_cache
from urllib.parse import quote

from channels_app.email import raw
from channels_app.email.headers import UTF8_CHUNK, encode_subject, flatten, format_header
from channels_app.email.mailboxes import Mailbox, parse_mailbox
from channels_app.messages import Attachment, Message, RawEmail

# Multipart and message types may not be base64, so such files are sent as application/octet-stream.
_ATTACHMENT_TYPE = re.compile(r"(?!multipart/|message/)[\w.+-]{1,100}/[\w.+-]{1,100}", re.ASCII)
# Only simple parameters are kept. The library's parser raises errors for some of the others.
_PARAMETER = re.compile(
    r' *(?!name\b)(?P<name>[\w-]{1,40}) *= *("?)(?P<value>[\w.-]{1,40})\2 *',
    re.ASCII | re.IGNORECASE,
)
_PLAIN_FILENAME = re.compile(r"[\w .,()+-]{1,200}", re.ASCII)
_MIME_VERSION = "MIME-Version: 1.0\r\n"
_MESSAGE_ID = re.compile(r"^message-id[ \t]*:(.*\n(?:[ \t].*)?)", re.MULTILINE | re.IGNORECASE)
_CALENDAR_METHOD = re.compile(rb"^METHOD:([A-Z-]{1,20})\s*$", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Email:
    message_id: str
    sender: str
    # The main address first, then cc and bcc, each once.
    recipients: tuple[str, ...]
    headers: str
    content: bytes


@lru_cache(1)
def _format_date(second: int) -> str:
    return formatdate(second, usegmt=True).replace("GMT", "+0000")


def _text_part(subtype: str, text: str) -> bytes:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")
    return (
        f"Content-Type: text/{subtype}; charset=utf-8\r\n"
        "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
    ).encode() + b2a_qp(lines).replace(b"\n", b"\r\n")


def filename_of(file: Attachment) -> str:
    return flatten(file.filename) or "attachment"


def _filename_parameter(name: str) -> str:
    if _PLAIN_FILENAME.fullmatch(name):
        return f'filename="{name}"'
    pieces = [quote(piece, safe="") for piece in UTF8_CHUNK.findall(name.encode(errors="replace"))]
    if len(pieces) == 1:
        return f"filename*=utf-8''{pieces[0]}"
    pieces[0] = f"utf-8''{pieces[0]}"
    return ";\r\n ".join(f"filename*{number}*={piece}" for number, piece in enumerate(pieces))


def content_type_of(file: Attachment) -> tuple[str, dict[str, str]]:
    """The file's media type and its parameters. An invitation gets the `method` that it states."""
    media_type, *given = flatten(file.content_type).split(";")
    if not _ATTACHMENT_TYPE.fullmatch(media_type := media_type.strip().lower()):
        return "application/octet-stream", {}
    found = filter(None, map(_PARAMETER.fullmatch, given[:8]))
    parameters = {each["name"].lower(): each["value"] for each in found}
    if media_type == "text/calendar" and (method := _CALENDAR_METHOD.search(file.content)):
        # Without these a mail program shows a plain file, and Outlook misreads non-ASCII text.
        parameters = {"charset": "utf-8", "method": method[1].decode().upper()} | parameters
    return media_type, parameters


def format_content_type(media_type: str, parameters: dict[str, str]) -> str:
    return "; ".join([media_type, *map("=".join, parameters.items())])


def _attachment_part(file: Attachment) -> bytes:
    content_type = format_content_type(*content_type_of(file))
    disposition = "inline" if file.content_id else "attachment"
    return (
        f"Content-Type: {content_type}\r\n"
        f"Content-Disposition: {disposition};\r\n {_filename_parameter(filename_of(file))}\r\n"
        + (f"Content-ID: <{flatten(file.content_id)}>\r\n" if file.content_id else "")
        + "Content-Transfer-Encoding: base64\r\n\r\n"
    ).encode() + encodebytes(file.content).replace(b"\n", b"\r\n")


def _multipart(subtype: str, parts: Iterable[bytes], parameters: str = "") -> bytes:
    boundary = f"=_tidings_{subtype}"
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"{parameters}\r\n'
    delimiter = f"\r\n--{boundary}".encode()
    return (delimiter + b"\r\n").join([head.encode(), *parts]) + (delimiter + b"--")


def _body(message: Message) -> bytes:
    files = message.attachments
    body = _text_part("html" if message.html else "plain", message.html or message.text)
    if message.html and (images := [file for file in files if file.content_id]):
        body = _multipart("related", [body, *map(_attachment_part, images)], '; type="text/html"')
        files = tuple(file for file in files if not file.content_id)
    if message.text and message.html:
        body = _multipart("alternative", [_text_part("plain", message.text), body])
    if files:
        body = _multipart("mixed", [body, *map(_attachment_part, files)])
    return body if body.endswith(b"\r\n") else body + b"\r\n"


def recipient_of(message: Message) -> Mailbox:
    to = parse_mailbox(message.address)
    return Mailbox(flatten(message.name), to.address) if message.name else to


def build(message: Message, sender: Mailbox, *, has_envelope: bool = True) -> Email:
    """Build the email, with no Bcc header. Raises BadContent for an invalid address or header.

    Without an envelope, everyone in To and Cc gets the email, so a raw one must name nobody else.
    """
    to, cc = recipient_of(message), [parse_mailbox(text) for text in message.cc]
    if message.raw and not has_envelope:
        to = Mailbox(raw.addressees(message.raw).get(to.address.lower(), ""), to.address)
    message_id = f"<{quote(message.id, safe='')}@{sender.domain}>"
    lines = [f"From: {sender}", f"To: {to}"]
    if cc:
        lines.append("Cc: " + ",\r\n ".join(map(str, cc)))
    if message.reply_to:
        lines.append(f"Reply-To: {parse_mailbox(message.reply_to)}")
    lines += [
        f"Date: {_format_date(int(time.time()))}",
        f"Message-ID: {message_id}",
        *[format_header(name, value) for name, value in message.headers.items()],
    ]
    if message.raw:
        return _complete_raw(message.raw, lines, sender, to, has_envelope)
    headers = "\r\n".join([*lines, f"Subject: {encode_subject(message.subject)}", _MIME_VERSION])
    recipients = [box.address for box in (to, *cc, *map(parse_mailbox, message.bcc))]
    content = headers.encode() + _body(message)
    return Email(message_id, sender.address, tuple(dict.fromkeys(recipients)), headers, content)


def _complete_raw(
    email: RawEmail, lines: list[str], sender: Mailbox, to: Mailbox, has_envelope: bool
) -> Email:
    """Add those of `lines` that the email lacks. One with a Cc and no To is left like that."""
    fields, body = raw.split(email.content)
    if not has_envelope:
        fields = [(name, field) for name, field in fields if name not in ("to", "cc")]
    names = {name for name, _ in fields}
    if "cc" in names:
        names.add("to")
    if "list-unsubscribe" in names:
        names.add("list-unsubscribe-post")
    added = [f"{line}\r\n" for line in lines if line.partition(":")[0].lower() not in names]
    headers = "".join([*added, *(field.decode() for _, field in fields)])
    message_id = _MESSAGE_ID.findall(headers)[0].strip()
    return Email(message_id, sender.address, (to.address,), headers, headers.encode() + body)
