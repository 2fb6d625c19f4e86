"""Checks a login and stores emails. These use the database, so they run in pool threads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import close_old_connections

from notifications.intake.accept import Idempotency, accept, accept_together
from notifications.intake.authorize import authorize
from notifications.intake.serializers import SendSerializer
from notifications.routing.step_serializers import check_references
from notifications.states import Entrance
from tenants.access import Right, TenantRef
from tenants.api.serializers import cached_serializer
from tenants.api.views import admit_request

T = TypeVar("T")
Send = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Login:
    slug: str
    key: str = field(repr=False)


class Submission(NamedTuple):
    recipients: list[str]
    content: bytes


def check_login(login: Login) -> TenantRef:
    close_old_connections()
    return authorize(login.key, login.slug, Right.SEND, is_request=False)


def submit_all(login: Login, submissions: list[Submission]) -> list[UUID | Exception]:
    """Returns each email's event id, or why it was not stored.

    The key is checked again each time, so that revoking it stops an open connection too.
    """
    tenant = check_login(login)
    sends = [_attempt(_validate, tenant, each) for each in submissions]
    if len(sends) > 1 and not any(isinstance(send, Exception) for send in sends):
        ids = _attempt(_store_together, tenant, sends)
        if isinstance(ids, list):
            return list(ids)
    return [
        send if isinstance(send, Exception) else _attempt(_store, tenant, send) for send in sends
    ]


def _attempt(work: Callable[..., T], *args: Any) -> T | Exception:
    try:
        return work(*args)
    except Exception as error:
        return error


def _validate(tenant: TenantRef, submission: Submission) -> Send:
    admit_request(tenant)
    to = [{"email": each} for each in submission.recipients]
    body = {"channel": "email", "to": to, "mime": submission.content}
    send: Send = cached_serializer(SendSerializer, "").run_validation(body)
    return send


def _check(tenant: TenantRef, send: Send) -> Send:
    check_references(send, tenant.id, tenant.version)
    return send


def _store(tenant: TenantRef, send: Send) -> UUID:
    return accept(tenant, Entrance.SEND, lambda: [_check(tenant, send)], _idempotency(send))[0]


def _store_together(tenant: TenantRef, sends: list[Send]) -> list[UUID] | None:
    requests = [(_check(tenant, send), _idempotency(send)) for send in sends]
    return accept_together(tenant, Entrance.SEND, requests)


def _idempotency(send: Send) -> Idempotency | None:
    """SMTP has no keys, so the same email to the same recipients is taken for a resend."""
    if not (fingerprint := send["mime"].fingerprint):
        return None
    addresses = sorted({entry["email"].lower().encode() for entry in send["to"]})
    return Idempotency.of_content("smtp", fingerprint, *addresses)
