"""The service's methods. Each takes a request and answers what the REST API would."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from rest_framework import exceptions

from notifications.intake.accept import Once, accept
from notifications.intake.processing import RIGHT_TO_PROCESS, process
from notifications.intake.serializers import EventSerializer, reader
from notifications.states import Entrance
from tenants.access import Right, TenantRef, find_caller
from tenants.api.bodies import read_json
from tenants.api.problems import Problem
from tenants.api.views import admit
from tenants.profile import profile_of


def send_event(request: Any, authorization: str) -> dict[str, Any]:
    tenant = _enter(authorization, request.tenant, Right.SEND)
    key = request.idempotency_key
    once = Once.of(key, b"SendEvent", request.SerializeToString(deterministic=True) if key else b"")
    schema = reader(EventSerializer, profile_of(tenant.id, tenant.version).phone_region)
    given = _as_event(request)
    (event_id,) = accept(tenant.id, Entrance.EVENT, lambda: [schema.run_validation(given)], once)
    return {"id": str(event_id)}


def process_webhook_event(request: Any, authorization: str) -> dict[str, Any]:
    tenant = _enter(authorization, request.tenant, RIGHT_TO_PROCESS)
    return dict(process(tenant.id, request.event_id))


METHODS = {"SendEvent": send_event, "ProcessWebhookEvent": process_webhook_event}


def _enter(authorization: str, slug: str, needed: Right) -> TenantRef:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise exceptions.NotAuthenticated("Send the metadata `authorization: Bearer KEY`.")
    caller = find_caller(token.strip())
    if caller is None:
        raise exceptions.AuthenticationFailed("The key or token is unknown, expired or revoked.")
    if not (slug and slug.isprintable()):
        raise exceptions.ValidationError({"tenant": "Give the tenant's slug."})
    entered = caller.enter_as_found(slug)
    if entered is None:
        raise exceptions.NotFound("You have no tenant with this slug.")
    tenant, rights = entered
    if not caller.is_operator or needed is Right.SEND:
        admit(tenant, caller.recipient)
    if not needed & rights:
        raise exceptions.PermissionDenied("Your key's scope or your role does not allow this.")
    return tenant


def _as_event(request: Any) -> dict[str, Any]:
    """The body that the same event would have over REST."""
    event = MessageToDict(request, preserving_proto_field_name=True)
    for name in ("tenant", "idempotency_key"):
        event.pop(name, None)
    if "to" in event:
        event["to"] = [_as_entry(entry, index) for index, entry in enumerate(event["to"])]
    return _with_data(event, "data_json")


def _as_entry(entry: dict[str, Any], index: int) -> Any:
    if "recipient" in entry:
        return _with_data(entry["recipient"], f"to[{index}].recipient.data_json")
    return entry.get("id", entry)


def _with_data(fields: dict[str, Any], place: str) -> dict[str, Any]:
    if "data_json" in fields:
        try:
            fields["data"] = read_json(fields.pop("data_json").encode())[0]
        except Problem as problem:
            raise Problem(400, str(problem.get_codes()), f"{place}: {problem}") from None
    return fields
