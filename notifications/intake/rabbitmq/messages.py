"""Verifies RabbitMQ messages and stores them as events. An invalid message gets an error."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from typing import Any

from django import db
from django.conf import settings
from rest_framework.exceptions import APIException, ValidationError

from channels_app.transport.sender import log_exception
from notifications.intake.accept import Idempotency, accept, accept_together
from notifications.intake.serializers import EventSerializer
from notifications.intake.signatures import has_valid_signature
from notifications.intake.source_webhooks import INTERNAL_KEY_PREFIX
from notifications.states import Entrance
from tenants import jsontext
from tenants.access import TenantRef, find_tenant
from tenants.api.bodies import parse_json_body
from tenants.api.problems import Problem, first_error_message, too_large_error
from tenants.api.serializers import cached_serializer
from tenants.profile import profile_of

X_TENANT = "X-Tenant"
X_SIGNATURE = "X-Webhook-Signature"
# A parked body may be broken JSON or have the wrong shape, so the flag is searched for as text.
_SENSITIVE_FLAG = re.compile(
    r"""[{,][\s\\"']*+sensitive[\s\\"']*+:(?!\s*(false|null)\b)""", re.IGNORECASE
)


@dataclass(slots=True)
class BrokerMessage:
    message_id: bytes
    tenant: str
    signature: str
    body: bytes
    # Why it cannot be stored: an error code and a description.
    error: tuple[str, str] | None = None
    parsed_body: Any = field(default=None, repr=False)

    @property
    def idempotency(self) -> Idempotency:
        idempotency = Idempotency.of(sha256(self.message_id).hexdigest(), self.body)
        assert idempotency
        # The prefix separates these keys from the API's, and they are kept for longer.
        return replace(idempotency, key=INTERNAL_KEY_PREFIX + idempotency.key)

    def validate(self, tenant: TenantRef) -> dict[str, Any]:
        region = profile_of(tenant.id, tenant.version).phone_region
        return dict(cached_serializer(EventSerializer, region).run_validation(self.parsed_body))

    def redacted_body(self) -> bytes | None:
        """What may be kept of a sensitive event: its type and source. None for any other body."""
        event, text = None, self.body.decode(json.detect_encoding(self.body), errors="replace")
        if len(self.body) <= settings.TIDINGS_MAX_REQUEST_BYTES:
            with suppress(APIException):
                event = parse_json_body(self.body)[0]
        if not isinstance(event, dict):
            event = {}
        if not (event.get("sensitive") or _SENSITIVE_FLAG.search(text)):
            return None
        kept = {key: event[key] for key in ("type", "source") if isinstance(event.get(key), str)}
        return jsontext.encode(kept | {"sensitive": True})


def store_all(messages: Sequence[BrokerMessage]) -> None:
    """Stores each valid message as an event. Raises only if the database fails; retrying is safe.

    A suspended tenant's messages are stored too, because their producer would not see an error.
    The suspension holds their deliveries.
    """
    by_tenant: dict[TenantRef, list[BrokerMessage]] = {}
    find_tenant_cached = cache(find_tenant)
    for message in messages:
        with _record_error(message):
            found = find_tenant_cached(message.tenant) if message.tenant.isprintable() else None
            tenant = _verify(message, found)
            message.parsed_body = parse_json_body(message.body)[0]
            by_tenant.setdefault(tenant, []).append(message)
    for tenant, group in by_tenant.items():
        if len(group) > 1 and _store_batch(tenant, group):
            continue
        for message in group:
            with _record_error(message):
                _store_one(tenant, message)


def _verify(message: BrokerMessage, tenant: TenantRef | None) -> TenantRef:
    if tenant is None:
        raise Problem(404, "unknown_tenant", f"The header {X_TENANT} is not a tenant's slug.")
    if len(message.body) > settings.TIDINGS_MAX_REQUEST_BYTES:
        raise too_large_error("The body", settings.TIDINGS_MAX_REQUEST_BYTES)
    secrets = profile_of(tenant.id, tenant.version).ingest_secrets()
    if not any(has_valid_signature(message.body, message.signature, secret) for secret in secrets):
        detail = f"{X_SIGNATURE} is not the body's hex HMAC-SHA256 under the ingest secret."
        raise Problem(401, "bad_signature", detail)
    if not message.message_id:
        detail = "Set the message_id property: without it a redelivery would notify twice."
        raise Problem(400, "no_message_id", detail)
    return tenant


def _store_batch(tenant: TenantRef, messages: list[BrokerMessage]) -> bool:
    """Stores all messages in one commit. Returns False, storing none, if any is a repeat or bad."""
    try:
        requests = [(message.validate(tenant), message.idempotency) for message in messages]
        return accept_together(tenant, Entrance.EVENT, requests) is not None
    except Exception as error:
        if _is_outage(error):
            raise
        return False


def _store_one(tenant: TenantRef, message: BrokerMessage) -> None:
    accept(tenant, Entrance.EVENT, lambda: [message.validate(tenant)], message.idempotency)


def _is_outage(error: Exception) -> bool:
    """Whether the database caused the error (it is down or read-only), and not the message."""
    return isinstance(error, db.Error) and not isinstance(error, db.DataError | db.IntegrityError)


@contextmanager
def _record_error(message: BrokerMessage) -> Iterator[None]:
    """Records an error on the message, so that the rest of its batch continues."""
    message.error = None
    try:
        yield
    except ValidationError as error:
        message.error = "invalid", first_error_message(error)
    except APIException as error:
        message.error = str(error.get_codes()), str(error.detail)
        if error.status_code == 422:
            message.error = "message_id_reused", "This message_id was used for a different body."
    except Exception as error:
        if _is_outage(error):
            raise
        log_exception("Storing a queued event", error)
        message.error = "internal_error", f"It failed unexpectedly ({type(error).__name__})."
