"""Who is calling, and what they may do in a tenant."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Flag, auto

from tenants import tokens
from tenants.database import execute
from tenants.models import Member, Role, Scope
from tenants.models.keys import KEY_PREFIX, digest_of
from tenants.tokens import Kind

# The recipients that stand for members. Only Tidings makes them.
MEMBER_PREFIX = "member:"


class Right(Flag):
    NONE = 0
    READ = auto()
    SEND = auto()
    EDIT = auto()  # rules, templates, channel configs, recipients; replay and cancel
    OWN = auto()  # members, keys and the tenant's own settings
    OPERATE = auto()


OWNER = Right.READ | Right.SEND | Right.EDIT | Right.OWN
ROLE_RIGHTS: dict[str, Right] = {
    Role.VIEWER: Right.READ,
    Role.EDITOR: Right.READ | Right.SEND | Right.EDIT,
    Role.OWNER: OWNER,
}
SCOPE_RIGHTS: dict[str, Right] = {
    Scope.SEND: Right.SEND,
    Scope.READ: Right.READ,
    Scope.MANAGE: OWNER,
}
OPERATOR = OWNER | Right.OPERATE


@dataclass(frozen=True, slots=True)
class TenantRef:
    """A tenant as read with each request. Caches are kept under its id and version."""

    id: int
    slug: str
    version: int
    suspended: bool


Entry = tuple[TenantRef, Right]


def find_tenant(slug: str) -> TenantRef | None:
    return _tenant_where("slug", slug)


def _tenant_where(column: str, value: str | int) -> TenantRef | None:
    sql = f"SELECT id, slug, version, suspended FROM tenants_tenant WHERE {column} = %s"
    rows, _ = execute(sql, [value], prepare=True)
    return TenantRef(*rows[0]) if rows else None


@dataclass(frozen=True, slots=True)
class Caller:
    """The holder of a bearer token, as they were when it was looked up."""

    name: str
    token: str = field(repr=False)
    # What the token itself allows. A member's rights come from their role in each tenant.
    rights: Right = Right.NONE
    # The one tenant of a tenant's key or a recipient token.
    tenant: TenantRef | None = None
    is_operator: bool = False
    user_id: int | None = None
    # The id of a recipient token's recipient.
    recipient: str | None = None
    expires_at: datetime | None = None
    is_authenticated = True

    @property
    def own_recipient(self) -> str | None:
        """The id of the recipient that the caller is; a key is nobody."""
        return self.recipient if self.user_id is None else f"{MEMBER_PREFIX}{self.user_id}"

    def enter(self, slug: str) -> Entry | None:
        """The tenant and the caller's rights in it now; None if they must not see it.

        The token is looked up again, so a long connection learns of any loss of access.
        A recipient enters their own tenant with no rights.
        """
        caller = find_caller(self.token)
        return caller.enter_as_found(slug) if caller else None

    def enter_as_found(self, slug: str) -> Entry | None:
        """`enter`, for a caller who was looked up within this request."""
        tenant = self.tenant or find_tenant(slug)
        if tenant is None or tenant.slug != slug:
            return None
        if self.tenant or self.is_operator:
            return tenant, self.rights
        member = Member.objects.joined().filter(tenant_id=tenant.id, user=self.user_id).first()
        return (tenant, ROLE_RIGHTS[member.role]) if member else None


def find_caller(token: str) -> Caller | None:
    """Who holds this API key, access token or recipient token; None if it is not valid now."""
    if token.startswith(KEY_PREFIX):
        return _key_holder(token)
    claims = tokens.read(token, Kind.ACCESS, Kind.RECIPIENT)
    if claims is None:
        return None
    find = _user if claims["token_type"] == Kind.ACCESS else _recipient
    return find(token, claims, datetime.fromtimestamp(claims["exp"], UTC))


def _key_holder(token: str) -> Caller | None:
    """Read on every request, so that revoking a key works at once; hence no ORM."""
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
        return Caller(f"key {prefix}", token, SCOPE_RIGHTS[scope], TenantRef(*tenant))
    rights = OPERATOR if scope == Scope.MANAGE else SCOPE_RIGHTS[scope]
    return Caller(f"key {prefix}", token, rights, is_operator=True)


def _user(token: str, claims: tokens.Claims, expires_at: datetime) -> Caller | None:
    user = tokens.user_of(claims)
    if user is None:
        return None
    return Caller(
        user.email,
        token,
        OPERATOR if user.is_superuser else Right.NONE,
        is_operator=user.is_superuser,
        user_id=user.pk,
        expires_at=expires_at,
    )


def _recipient(token: str, claims: tokens.Claims, expires_at: datetime) -> Caller | None:
    tenant, key = _tenant_where("id", claims["tenant_id"]), claims["recipient"]
    if tenant is None or (key.startswith(MEMBER_PREFIX) and not find_member(tenant.id, key)):
        return None
    return Caller(f"recipient {key}", token, tenant=tenant, recipient=key, expires_at=expires_at)


def find_member(tenant_id: int, recipient_id: str) -> Member | None:
    """The member that a recipient stands for, while they have access."""
    found = re.fullmatch(rf"{MEMBER_PREFIX}([1-9][0-9]{{0,17}})", recipient_id)
    members = Member.objects.joined().filter(tenant_id=tenant_id).select_related("user")
    return members.filter(user=int(found[1])).first() if found else None
