"""Authenticates a socket's token, and finds the tenants that it may follow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from notifications.inbox.live.stomp import StompError
from notifications.sql import inboxes
from tenants import origins
from tenants.access import MEMBER_PREFIX, Caller, find_caller
from tenants.models import Member


@dataclass(frozen=True, slots=True)
class Credentials:
    token: str = field(repr=False)
    # The origin of the page that opened the socket, or None if it is this server.
    origin: str | None


@dataclass(frozen=True, slots=True)
class Listener:
    recipient: str
    # False for a member who connects with a recipient token.
    is_member: bool
    # Slugs, by id.
    tenants: dict[int, str]
    expires_at: datetime | None


def connect(credentials: Credentials) -> tuple[Listener, dict[int, int]]:
    """Returns the listener, and the latest feed number of each of their tenants."""
    listener = _authenticate(credentials)
    return listener, {t: head for t, (_, head) in inboxes.heads(listener.tenants).items()}


def authenticate_all(given: Iterable[Credentials]) -> dict[Credentials, Listener | None]:
    found: dict[Credentials, Listener | None] = {}
    for credentials in given:
        try:
            found[credentials] = _authenticate(credentials)
        except StompError:
            found[credentials] = None
    return found


def read_memberships(listeners: Sequence[Listener]) -> list[Any]:
    """Returns, for each listener, the data that can end their access within one tenant version."""
    users = {int(one.recipient.removeprefix(MEMBER_PREFIX)) for one in listeners if _is_user(one)}
    members = Member.objects.with_access().filter(user__in=users)
    found: dict[str, set[Any]] = {}
    for user_id, *rest in members.values_list("user_id", "tenant_id", "user__password"):
        found.setdefault(f"{MEMBER_PREFIX}{user_id}", set()).add(tuple(rest))
    return [found.get(one.recipient, set()) if _is_user(one) else None for one in listeners]


def _is_user(listener: Listener) -> bool:
    return listener.recipient.startswith(MEMBER_PREFIX)


def _authenticate(credentials: Credentials) -> Listener:
    caller = find_caller(credentials.token)
    if caller is None:
        raise StompError("The token is unknown, expired or revoked.")
    if caller.own_recipient is None:
        raise StompError("An API key has no inbox. Use a recipient token or a user's token.")
    if not (tenants := _active_tenants(caller)):
        raise StompError("This token's tenant is suspended, or it has none.")
    if origin := credentials.origin:
        tenants = {t: slug for t, slug in tenants.items() if origins.is_allowed(origin, t)}
        if not tenants:
            raise StompError("This page's origin is not among the tenant's allowed_origins.")
    return Listener(caller.own_recipient, caller.user_id is not None, tenants, caller.expires_at)


def _active_tenants(caller: Caller) -> dict[int, str]:
    if tenant := caller.tenant:
        return {} if tenant.suspended else {tenant.id: tenant.slug}
    members = Member.objects.with_access().filter(user=caller.user_id, tenant__suspended=False)
    return dict(members.values_list("tenant_id", "tenant__slug"))
