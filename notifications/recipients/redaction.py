"""Replaces the token of a preference link with "hidden", in any value.

Whoever holds a link can change a recipient's preferences. Links appear in messages, and so in
any text that quotes one: attempts, receipts, error details, event data. `api/redaction.py` and
`admin/redaction.py` decide who may see them.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from typing import Any

import msgspec
from django.core.signing import b64_decode

REDACTED = b"hidden"
# "Wz" is the base64 of "[" and a digit. URL, form, JSON and HTML encoding all leave a token as it
# is. A signature of any length matches, because a stored value may have been truncated.
_TOKEN = re.compile(rb"(Wz[\w-]*)(\.[\w-]+)?")
# A mail header that is not ASCII (RFC 2047), as in an attempt's request.
_ENCODED_HEADER = re.compile(rb"(?:=\?utf-8\?b\?[\w+/=]*\?=(?:(?:\n|\\n) )?)+")

# Given a link's tenant id and recipient id, whether the reader may see the link.
LinkPermission = Callable[[int, str], bool]


def _deny_all(tenant_id: int, recipient: str) -> bool:
    return False


def may_contain_link(content: bytes) -> bool:
    return b"Wz" in content or b"=?utf-8?" in content


def redact(value: Any, may_see: LinkPermission) -> Any:
    """Returns a copy of a JSON value, with every text in it redacted."""
    if isinstance(value, str):
        return redact_text(value, may_see)
    if isinstance(value, msgspec.Raw):
        return msgspec.Raw(redact_bytes(bytes(value), may_see))
    if isinstance(value, Mapping):
        return {redact(key, may_see): redact(item, may_see) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact(item, may_see) for item in value]
    return value


def redact_text(text: str, may_see: LinkPermission = _deny_all) -> str:
    content = text.encode(errors="replace")
    return redact_bytes(content, may_see).decode() if may_contain_link(content) else text


def redact_bytes(content: bytes, may_see: LinkPermission = _deny_all) -> bytes:
    def redact_token(match: re.Match[bytes]) -> bytes:
        owner = match[2] and _link_owner(match[1])
        return REDACTED if owner and not may_see(*owner) else match[0]

    def redact_header(match: re.Match[bytes]) -> bytes:
        with suppress(HeaderParseError):
            parts = decode_header(match[0].decode().replace("\\n", "\n"))
            decoded = b"".join(part for part, _ in parts if isinstance(part, bytes))
            if _TOKEN.sub(redact_token, decoded) != decoded:
                return REDACTED
        return match[0]

    return _ENCODED_HEADER.sub(redact_header, _TOKEN.sub(redact_token, content))


def _link_owner(payload: bytes) -> tuple[int, str] | None:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        match msgspec.json.decode(b64_decode(payload)):
            case [int(tenant_id), str(recipient), str(), *_]:
                return tenant_id, recipient
    return None
