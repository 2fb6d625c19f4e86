"""Who may listen, and to which tenants."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from notifications.centre.live.stomp import StompError
from notifications.sql import inboxes
from tenants import origins
from tenants.access import MEMBER_PREFIX, Caller, find_caller
from tenants.models import Member


@dataclass(frozen=True, slots=True)
class Credentials:
    token: str = field(repr=False)
    # The site of the page that opened the socket, if that is another than this one.
    origin: str | None


@dataclass(frozen=True, slots=True)
class Listener:
    recipient: str
    # A member who shows a recipient token is only a recipient.
    is_member: bool
    # Slugs, by id.
    tenants: dict[int, str]
    expires_at: datetime | None


def admit(credentials: Credentials) -> tuple[Listener, dict[int, int]]:
    """The listener, and the head of each of their tenants' feeds."""
    listener = _listener(credentials)
    return listener, {t: head for t, (_, head) in inboxes.heads(listener.tenants).items()}


def listeners(shown: Iterable[Credentials]) -> dict[Credentials, Listener | None]:
    found: dict[Credentials, Listener | None] = {}
    for credentials in shown:
        try:
            found[credentials] = _listener(credentials)
        except StompError:
            found[credentials] = None
    return found


def standings(asked: Sequence[Listener]) -> list[Any]:
    """For each, what could end their access without changing a tenant's version."""
    users = {int(one.recipient.removeprefix(MEMBER_PREFIX)) for one in asked if _is_user(one)}
    members = Member.objects.joined().filter(user__in=users)
    found: dict[str, set[Any]] = {}
    for user_id, *rest in members.values_list("user_id", "tenant_id", "user__password"):
        found.setdefault(f"{MEMBER_PREFIX}{user_id}", set()).add(tuple(rest))
    return [found.get(one.recipient, set()) if _is_user(one) else None for one in asked]


def _is_user(listener: Listener) -> bool:
    return listener.recipient.startswith(MEMBER_PREFIX)


def _listener(credentials: Credentials) -> Listener:
    caller = find_caller(credentials.token)
    if caller is None:
        raise StompError("The token is unknown, expired or revoked.")
    if caller.own_recipient is None:
        raise StompError("An API key has no inbox. Use a recipient token or a user's token.")
    if not (tenants := _open_tenants(caller)):
        raise StompError("This token's tenant is suspended, or it has none.")
    if origin := credentials.origin:
        tenants = {t: slug for t, slug in tenants.items() if origins.is_allowed(origin, t)}
        if not tenants:
            raise StompError("This page's origin is not among the tenant's allowed_origins.")
    return Listener(caller.own_recipient, caller.user_id is not None, tenants, caller.expires_at)


def _open_tenants(caller: Caller) -> dict[int, str]:
    if tenant := caller.tenant:
        return {} if tenant.suspended else {tenant.id: tenant.slug}
    members = Member.objects.joined().filter(user=caller.user_id, tenant__suspended=False)
    return dict(members.values_list("tenant_id", "tenant__slug"))
