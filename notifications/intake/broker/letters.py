"""From a queue's messages to stored events. Each ends stored, as a repeat, or with a refusal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from typing import Any

from django import db
from django.conf import settings
from rest_framework.exceptions import APIException, ValidationError

from channels_app.sender import log_fault
from notifications.intake.accept import Once, accept
from notifications.intake.serializers import EventSerializer, reader
from notifications.intake.signatures import is_signed
from notifications.intake.sources_ingest import MARK
from notifications.models import IdempotencyKey
from notifications.sql import dialect
from notifications.sql.events import KeyRow
from notifications.states import Entrance
from tenants import jsontext
from tenants.access import TenantRef, find_tenant
from tenants.api.bodies import read_json
from tenants.api.problems import Problem, describe, too_large
from tenants.profile import profile_of

TENANT = "X-Tenant"
SIGNATURE = "X-Webhook-Signature"


@dataclass(slots=True)
class Letter:
    message_id: bytes
    tenant: str
    signature: str
    body: bytes
    # Why it cannot be taken: a code and a sentence.
    refusal: tuple[str, str] | None = None
    given: Any = field(default=None, repr=False)

    @property
    def once(self) -> Once:
        once = Once.of(sha256(self.message_id).hexdigest(), self.body)
        assert once
        # Marked like a source's: apart from the API's keys, and remembered for longer.
        return replace(once, key=MARK + once.key)

    def event(self, tenant: TenantRef) -> dict[str, Any]:
        region = profile_of(tenant.id, tenant.version).phone_region
        return dict(reader(EventSerializer, region).run_validation(self.given))


def store(letters: Sequence[Letter]) -> None:
    """Raises only if the database fails, and may then be called again with the same letters.

    A suspended tenant's are stored too: no producer hears a refusal here, and the suspension
    holds their deliveries.
    """
    by_tenant: dict[TenantRef, list[Letter]] = {}
    tenant_called = cache(find_tenant)
    for letter in letters:
        with _refusing(letter):
            found = tenant_called(letter.tenant) if letter.tenant.isprintable() else None
            tenant = _verified(letter, found)
            letter.given = read_json(letter.body)[0]
            by_tenant.setdefault(tenant, []).append(letter)
    for tenant, share in by_tenant.items():
        if len(share) == 1 or not _store_together(tenant, share):
            for letter in share:
                _store_alone(tenant, letter)


def _verified(letter: Letter, tenant: TenantRef | None) -> TenantRef:
    if tenant is None:
        raise Problem(404, "unknown_tenant", f"The header {TENANT} is not a tenant's slug.")
    if len(letter.body) > settings.TIDINGS_MAX_REQUEST_BYTES:
        raise too_large("The body", settings.TIDINGS_MAX_REQUEST_BYTES)
    secrets = profile_of(tenant.id, tenant.version).ingest_secrets()
    if not any(is_signed(letter.body, letter.signature, secret) for secret in secrets):
        detail = f"{SIGNATURE} is not the body's hex HMAC-SHA256 under the ingest secret."
        raise Problem(401, "bad_signature", detail)
    if not letter.message_id:
        detail = "Set the message_id property: without it a redelivery would notify twice."
        raise Problem(400, "no_message_id", detail)
    return tenant


def _store_together(tenant: TenantRef, letters: list[Letter]) -> bool:
    """In one commit; or not at all, if one is a repeat or is invalid."""
    now = datetime.now(UTC)
    try:
        events = [letter.event(tenant) for letter in letters]
        onces = [letter.once for letter in letters]
        with dialect.writing():
            ids = accept(tenant.id, Entrance.EVENT, lambda: events)
            keys = [
                KeyRow(tenant.id, once.key, once.fingerprint, jsontext.dumps([event_id]), now)
                for once, event_id in zip(onces, ids, strict=True)
            ]
            # In key order, so that two consumers cannot deadlock.
            keys.sort(key=lambda row: row.key)
            all_new = dialect.insert(IdempotencyKey, keys, "ON CONFLICT DO NOTHING") == len(keys)
            db.transaction.set_rollback(not all_new)
    except Exception as error:
        if _is_outage(error):
            raise
        return False
    return all_new


def _store_alone(tenant: TenantRef, letter: Letter) -> None:
    with _refusing(letter):
        accept(tenant.id, Entrance.EVENT, lambda: [letter.event(tenant)], letter.once)


def _is_outage(error: Exception) -> bool:
    """Whether the database is at fault and not the message, as when it is down or read-only."""
    return isinstance(error, db.Error) and not isinstance(error, db.DataError | db.IntegrityError)


@contextmanager
def _refusing(letter: Letter) -> Iterator[None]:
    """One message's fault refuses that message, and not its batch."""
    letter.refusal = None
    try:
        yield
    except ValidationError as error:
        letter.refusal = "invalid", describe(error)
    except APIException as error:
        letter.refusal = str(error.get_codes()), str(error.detail)
        if error.status_code == 422:
            letter.refusal = "message_id_reused", "This message_id was used for a different body."
    except Exception as error:
        if _is_outage(error):
            raise
        log_fault("Storing a queued event", error)
        letter.refusal = "internal_error", f"It failed unexpectedly ({type(error).__name__})."
