"""Decodes an email's text as a mail program would."""

import codecs
from contextlib import suppress

import webencodings

# ASCII is often claimed for UTF-8, as cron does. The others are Python's own, and not charsets.
_IGNORED_CODECS = {"ascii", "idna", "punycode", "raw-unicode-escape", "unicode-escape"}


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
