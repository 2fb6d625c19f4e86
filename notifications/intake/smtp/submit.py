"""Checks a login and stores an email. These use the database, so they run in pool threads."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import close_old_connections

from notifications.intake.accept import Idempotency, accept
from notifications.intake.authorize import authorize
from notifications.intake.serializers import SendSerializer
from notifications.routing.step_serializers import check_references
from notifications.states import Entrance
from tenants.access import Right
from tenants.api.serializers import cached_serializer


@dataclass(frozen=True, slots=True)
class Login:
    slug: str
    key: str = field(repr=False)


def check_login(login: Login) -> None:
    close_old_connections()
    authorize(login.key, login.slug, Right.SEND, is_request=False)


def submit(login: Login, recipients: list[str], content: bytes) -> UUID:
    """The key is checked for each email, so that revoking it stops an open connection too."""
    close_old_connections()
    tenant = authorize(login.key, login.slug, Right.SEND)
    body = {"channel": "email", "to": [{"email": each} for each in recipients], "mime": content}
    send = cached_serializer(SendSerializer, "").run_validation(body)

    def check() -> list[Any]:
        check_references(send, tenant.id, tenant.version)
        return [send]

    return accept(tenant, Entrance.SEND, check, _idempotency(send, recipients))[0]


def _idempotency(send: dict[str, Any], recipients: list[str]) -> Idempotency | None:
    """SMTP has no keys, so the same email to the same recipients is taken for a resend."""
    if not (fingerprint := send["mime"].fingerprint):
        return None
    addresses = sorted({each.lower().encode() for each in recipients})
    return Idempotency.of_content("smtp", fingerprint, *addresses)
