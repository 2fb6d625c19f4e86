"""Encodes header values, and says which headers a sender may not set."""

import re
from base64 import b64encode
from string import punctuation
from urllib.parse import quote

from channels_app.errors import BadContent

MAX_LINE_LENGTH = 998
# As many bytes as fit an encoded word, ending on a whole character.
UTF8_CHUNK = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)
HEADER_NAME = re.compile(r"[!-9;-~]{1,76}")
# Written from the message's own fields, or by the servers that it passes.
STANDARD_HEADERS = re.compile(
    r"from|sender|to|cc|bcc|reply-to|subject|date|message-id|mime-version|return-path"
    r"|content-(type|transfer-encoding|disposition|id)|resent-.*|received|dkim-signature",
    re.IGNORECASE,
)
# Tidings adds these, or reads them. SES returns X-Metadata, with the delivery's id, in its events.
OWN_HEADERS = re.compile(r"list-unsubscribe(-post)?|x-metadata|x-tidings-.*", re.IGNORECASE)
# A shared config does not carry these. They name a second sender, or instruct a vendor, which can
# add recipients or choose the account's other identities.
RESTRICTED_HEADERS = re.compile(
    r"sender|resent-(from|sender)|x-(smtpapi|msys-api|(ses|mailgun|pm|mc|mj)-.*)", re.IGNORECASE
)

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]+")


def flatten(text: str) -> str:
    """Put text on one line, so that it cannot inject a header."""
    return (text if text.isprintable() else _CONTROL_CHARACTERS.sub(" ", text)).strip()


def encoded_words(text: str) -> str:
    words = UTF8_CHUNK.findall(text.encode(errors="replace"))
    return "\r\n ".join([f"=?utf-8?b?{b64encode(word).decode()}?=" for word in words])


def encode_subject(text: str) -> str:
    text = flatten(text)
    # Text that looks like an encoded word is encoded, so that it is read as it was written.
    plain = text.isascii() and "=?" not in text and len(text) < MAX_LINE_LENGTH - len("Subject: ")
    return text if plain else encoded_words(text)


def format_header(name: str, value: str) -> str:
    """Format a header that is not a standard one. Raises BadContent if it cannot be sent."""
    if not HEADER_NAME.fullmatch(name) or STANDARD_HEADERS.fullmatch(name):
        raise BadContent(f"{name[:100]!r} cannot be set as an email header.")
    value = flatten(value)
    if name.lower() == "list-unsubscribe" and not value.isascii():
        value = quote(value, safe=f"{punctuation} ", errors="replace")
    if not value.isascii():
        return f"{name}: {encoded_words(value)}"
    # ASCII is folded at spaces and never encoded: List-Unsubscribe must stay a URL.
    if len(line := f"{name}: {value}") <= MAX_LINE_LENGTH:
        return line
    if max(map(len, value.split(" "))) >= MAX_LINE_LENGTH:
        raise BadContent(f"The header {name} does not fit in lines of {MAX_LINE_LENGTH} bytes.")
    return re.sub(" +", "\r\n ", line)
