"""Decodes an email's text as a mail program would."""

import codecs
import re
from contextlib import suppress
from email import policy

import webencodings

from channels_app.email.headers import flatten

# ASCII is often claimed for UTF-8, as cron does. The others are Python's own, and not charsets.
_IGNORED_CODECS = {"ascii", "idna", "punycode", "raw-unicode-escape", "unicode-escape"}
_ENCODED_WORD = re.compile(r"=\?([\w.:-]{1,40})(\?[bq]\?[^?]*\?=)", re.ASCII | re.IGNORECASE)


def decode(content: bytes, charset: str) -> str:
    """Without a usable charset, the text is UTF-8 if it can be, and otherwise Windows-1252."""
    with suppress(LookupError, ValueError):
        codec = _find_codec(charset)
        if codec not in _IGNORED_CODECS:
            # UTF-7 can give lone surrogates, which cannot be stored.
            return content.decode(codec, "replace").encode(errors="replace").decode()
    try:
        return content.decode("utf-8-sig")
    except UnicodeError:
        return content.decode("windows-1252", "replace")


def decode_header(value: str) -> str:
    """The header's text on one line, with its encoded words decoded."""
    value = value.replace("\r\n", "")
    if "=?" in value:
        value = _ENCODED_WORD.sub(_with_codec, value)
        value = str(policy.default.header_factory("Subject", value))
    return flatten(value)


def _with_codec(word: re.Match[str]) -> str:
    return f"=?{_find_codec(word[1]) or 'utf-8'}{word[2]}"


def _find_codec(charset: str) -> str:
    """Browsers know more labels than Python, and read some as supersets, such as Shift_JIS."""
    try:
        name = codecs.lookup(charset).name
    except LookupError:
        name = ""
    if name in ("ascii", "utf-16"):
        return name
    encoding = webencodings.lookup(charset)
    # Browsers refuse a few that mail still uses, such as ISO-2022-KR.
    return encoding.codec_info.name if encoding and encoding.name != "replacement" else name
