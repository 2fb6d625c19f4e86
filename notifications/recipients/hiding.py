"""Keeps working preference links from those who may read messages but not change preferences.

A link is its reader's only credential, and it stands in messages, attempts, previews and inboxes.
So it is taken out of every answer of the API and the admin, rather than by each view.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from functools import cache
from typing import Any

import msgspec
from django.core.signing import b64_decode
from django.http import HttpRequest

from tenants.access import ROLE_RIGHTS, Caller, Right
from tenants.admin import rights
from tenants.models import Member

HIDDEN = b"hidden"
GUARDED = ("/api/", "/admin/")
# "Wz" is the base64 of "[" and a digit. URL, form, JSON and HTML encoding all leave a token as it
# is. Any length of signature matches, since a record may have been cut short.
_TOKEN = re.compile(rb"(Wz[\w-]*)(\.[\w-]+)?")
# A mail header that is not ASCII, as in an attempt's request.
_ENCODED_WORDS = re.compile(rb"(?:=\?utf-8\?b\?[\w+/=]*\?=(?:(?:\n|\\n) )?)+")

# Given a link's tenant and recipient, whether it may stay.
Keeps = Callable[[int, str], bool]


def _nobody(tenant_id: int, recipient: str) -> bool:
    return False


def without_links(text: str) -> str:
    return hide(text.encode(errors="replace")).decode() if "Wz" in text else text


def hide(content: bytes, keeps: Keeps = _nobody) -> bytes:
    def token(found: re.Match[bytes]) -> bytes:
        owner = found[2] and _owner(found[1])
        return HIDDEN if owner and not keeps(*owner) else found[0]

    def header(found: re.Match[bytes]) -> bytes:
        with suppress(HeaderParseError):
            words = decode_header(found[0].decode().replace("\\n", "\n"))
            said = b"".join(word for word, _ in words if isinstance(word, bytes))
            if _TOKEN.sub(token, said) != said:
                return HIDDEN
        return found[0]

    return _ENCODED_WORDS.sub(header, _TOKEN.sub(token, content))


def _owner(payload: bytes) -> tuple[int, str] | None:
    with suppress(ValueError, msgspec.DecodeError, RecursionError):
        match msgspec.json.decode(b64_decode(payload)):
            case [int(tenant_id), str(recipient), str(), *_]:
                return tenant_id, recipient
    return None


def _keeps_for(request: HttpRequest) -> Keeps:
    """Whoever may edit a tenant's recipients sees its links, and a recipient sees their own."""
    user: Any = getattr(request, "user", None)

    @cache
    def edited() -> set[int]:
        roles = Member.objects.joined().filter(user=user.user_id).values_list("tenant_id", "role")
        return {tenant_id for tenant_id, role in roles if Right.EDIT in ROLE_RIGHTS[role]}

    def keeps(tenant_id: int, recipient: str) -> bool:
        if not isinstance(user, Caller):
            return user is not None and rights.may(request, Right.EDIT, tenant_id)
        if user.tenant and user.tenant.id != tenant_id:
            return False
        if Right.EDIT in user.rights or recipient == user.own_recipient:
            return True
        return user.user_id is not None and tenant_id in edited()

    return keeps


def middleware(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    def answer(request: HttpRequest) -> Any:
        response = get_response(request)
        if not response.streaming and request.path_info.startswith(GUARDED):
            content = response.content
            if b"Wz" in content or b"=?utf-8?" in content:
                response.content = hide(content, _keeps_for(request))
        return response

    return answer
