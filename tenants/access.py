"""Who is calling, and what they may do in a tenant."""

from dataclasses import dataclass
from enum import Flag, auto

from django.db import connection

from tenants.models import Role, Scope, Tenant
from tenants.models.keys import digest_of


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


def find_tenant(slug: str) -> TenantRef | None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id, slug, version, suspended FROM {Tenant._meta.db_table} WHERE slug = %s",
            [slug],
        )
        row = cursor.fetchone()
    return TenantRef(*row) if row else None


@dataclass(frozen=True, slots=True)
class Caller:
    """The holder of an API key. `tenant` is None for an operator's."""

    name: str
    rights: Right
    tenant: TenantRef | None
    is_authenticated = True

    @property
    def is_operator(self) -> bool:
        return self.tenant is None

    def enter(self, slug: str) -> tuple[TenantRef, Right] | None:
        """The tenant and the caller's rights in it; None if the caller must not see it."""
        tenant = self.tenant or find_tenant(slug)
        return (tenant, self.rights) if tenant and tenant.slug == slug else None


def find_key(token: str) -> Caller | None:
    """Read on every request, so that revoking a key works at once; hence no ORM."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT k.prefix, k.scope, t.id, t.slug, t.version, t.suspended FROM tenants_apikey k"
            " LEFT JOIN tenants_tenant t ON t.id = k.tenant_id"
            " WHERE k.digest = %s AND k.revoked_at IS NULL",
            [digest_of(token)],
        )
        row = cursor.fetchone()
    if row is None:
        return None
    prefix, scope, *tenant = row
    if tenant[0] is not None:
        return Caller(f"key {prefix}", SCOPE_RIGHTS[scope], TenantRef(*tenant))
    return Caller(f"key {prefix}", OPERATOR if scope == Scope.MANAGE else SCOPE_RIGHTS[scope], None)
