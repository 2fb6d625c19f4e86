"""Identifies the caller from a bearer token, and finds their rights in a tenant."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Flag, auto

from tenants import tokens
from tenants.database import execute
from tenants.models import Member, Role, Scope
from tenants.models.keys import KEY_PREFIX, digest_of
from tenants.tokens import TokenType

# The id prefix of the recipients that represent members. Only Tidings creates them.
MEMBER_PREFIX = "member:"


class Right(Flag):
    NONE = 0
    READ = auto()
    SEND = auto()  # send and cancel events
    ISSUE_TOKENS = auto()  # recipient tokens, each of which reads an inbox
    EDIT = auto()  # rules, templates, channel configs, recipients; replay and cancel
    OWN = auto()  # members, keys and the tenant's own settings
    OPERATE = auto()


BACKEND_RIGHTS = Right.SEND | Right.ISSUE_TOKENS
EDITOR_RIGHTS = BACKEND_RIGHTS | Right.READ | Right.EDIT
OWNER_RIGHTS = EDITOR_RIGHTS | Right.OWN
ROLE_RIGHTS: dict[str, Right] = {
    Role.VIEWER: Right.READ,
    Role.EDITOR: EDITOR_RIGHTS,
    Role.OWNER: OWNER_RIGHTS,
}
SCOPE_RIGHTS: dict[str, Right] = {
    Scope.SEND: Right.SEND,
    Scope.BACKEND: BACKEND_RIGHTS,
    Scope.READ: Right.READ,
    Scope.MANAGE: OWNER_RIGHTS,
}
OPERATOR_RIGHTS = OWNER_RIGHTS | Right.OPERATE


@dataclass(frozen=True, slots=True)
class TenantRef:
    """The tenant's columns that every request reads. Its id and version are the key of caches."""

    id: int
    slug: str
    version: int
    suspended: bool


TenantAccess = tuple[TenantRef, Right]


def find_tenant(slug: str) -> TenantRef | None:
    return _find_tenant_by("slug", slug)


def _find_tenant_by(column: str, value: str | int) -> TenantRef | None:
    sql = f"SELECT id, slug, version, suspended FROM tenants_tenant WHERE {column} = %s"
    rows, _ = execute(sql, [value], prepare=True)
    return TenantRef(*rows[0]) if rows else None


@dataclass(frozen=True, slots=True)
class Caller:
    """The holder of a bearer token, at the time when the token was looked up."""

    name: str
    # What the token itself allows. A member's rights come from their role in each tenant.
    rights: Right = Right.NONE
    # Set for a tenant's API key and for a recipient token.
    tenant: TenantRef | None = None
    is_operator: bool = False
    user_id: int | None = None
    # The recipient's id, for a recipient token.
    recipient: str | None = None
    expires_at: datetime | None = None
    is_authenticated = True

    @property
    def own_recipient(self) -> str | None:
        """The caller's own recipient id. None for an API key."""
        return self.recipient if self.user_id is None else f"{MEMBER_PREFIX}{self.user_id}"

    def access_to(self, slug: str) -> TenantAccess | None:
        """The tenant and the caller's rights in it, or None if the caller may not see it.

        A recipient gets their own tenant, with no rights.
        """
        tenant = self.tenant or find_tenant(slug)
        if tenant is None or tenant.slug != slug:
            return None
        if self.tenant or self.is_operator:
            return tenant, self.rights
        member = Member.objects.with_access().filter(tenant_id=tenant.id, user=self.user_id).first()
        return (tenant, ROLE_RIGHTS[member.role]) if member else None


def find_caller(token: str) -> Caller | None:
    """The holder of an API key, access token or recipient token. None if it is not valid now."""
    if token.startswith(KEY_PREFIX):
        return _find_key_caller(token)
    claims = tokens.verify(token, TokenType.ACCESS, TokenType.RECIPIENT)
    if claims is None:
        return None
    find = _find_user_caller if claims["token_type"] == TokenType.ACCESS else _find_recipient_caller
    return find(claims, datetime.fromtimestamp(claims["exp"], UTC))


def _find_key_caller(token: str) -> Caller | None:
    """Not cached, so that a revoked key stops working at once. Raw SQL keeps that cheap."""
    rows, _ = execute(
        "SELECT k.prefix, k.scope, t.id, t.slug, t.version, t.suspended FROM tenants_apikey k"
        " LEFT JOIN tenants_tenant t ON t.id = k.tenant_id"
        " WHERE k.digest = %s AND k.revoked_at IS NULL",
        [digest_of(token)],
        prepare=True,
    )
    if not rows:
        return None
    prefix, scope, *tenant = rows[0]
    if tenant[0] is not None:
        return Caller(f"key {prefix}", SCOPE_RIGHTS[scope], TenantRef(*tenant))
    rights = OPERATOR_RIGHTS if scope == Scope.MANAGE else SCOPE_RIGHTS[scope]
    return Caller(f"key {prefix}", rights, is_operator=True)


def _find_user_caller(claims: tokens.Claims, expires_at: datetime) -> Caller | None:
    user = tokens.user_of(claims)
    if user is None:
        return None
    rights = OPERATOR_RIGHTS if user.is_superuser else Right.NONE
    return Caller(
        user.email, rights, is_operator=user.is_superuser, user_id=user.pk, expires_at=expires_at
    )


def _find_recipient_caller(claims: tokens.Claims, expires_at: datetime) -> Caller | None:
    tenant, key = _find_tenant_by("id", claims["tenant_id"]), claims["recipient"]
    if tenant is None or (key.startswith(MEMBER_PREFIX) and not find_member(tenant.id, key)):
        return None
    return Caller(f"recipient {key}", tenant=tenant, recipient=key, expires_at=expires_at)


def find_member(tenant_id: int, recipient_id: str) -> Member | None:
    """The member that a recipient represents, if that member still has access."""
    found = re.fullmatch(rf"{MEMBER_PREFIX}([1-9][0-9]{{0,17}})", recipient_id)
    members = Member.objects.with_access().filter(tenant_id=tenant_id).select_related("user")
    return members.filter(user=int(found[1])).first() if found else None
