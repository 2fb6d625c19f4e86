"""The gRPC methods. Each takes a request message and returns what the REST API would."""

from typing import Any

from google.protobuf.json_format import MessageToDict
from rest_framework import exceptions

from notifications.intake.accept import Idempotency, accept
from notifications.intake.authorize import authorize
from notifications.intake.route_now import RIGHT_TO_PROCESS, process_event
from notifications.intake.serializers import EventSerializer
from notifications.states import Entrance
from tenants.access import Right, TenantRef
from tenants.api.bodies import parse_json_body
from tenants.api.problems import Problem
from tenants.api.serializers import cached_serializer
from tenants.profile import profile_of


def send_event(request: Any, authorization: str) -> dict[str, Any]:
    tenant = _authorize(authorization, request.tenant, Right.SEND)
    key = request.idempotency_key
    content = request.SerializeToString(deterministic=True) if key else b""
    idempotency = Idempotency.of(key, b"SendEvent", content)
    schema = cached_serializer(EventSerializer, profile_of(tenant.id, tenant.version).phone_region)
    body = _to_rest_event(request)
    ids = accept(tenant, Entrance.EVENT, lambda: [schema.run_validation(body)], idempotency)
    return {"id": str(ids[0])}


def process_webhook_event(request: Any, authorization: str) -> dict[str, Any]:
    tenant = _authorize(authorization, request.tenant, RIGHT_TO_PROCESS)
    return dict(process_event(tenant.id, request.event_id))


METHODS = {"SendEvent": send_event, "ProcessWebhookEvent": process_webhook_event}


def _authorize(authorization: str, slug: str, needed: Right) -> TenantRef:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise exceptions.NotAuthenticated("Send the metadata `authorization: Bearer KEY`.")
    return authorize(token, slug, needed)


def _to_rest_event(request: Any) -> dict[str, Any]:
    """Converts the request to the JSON body that the same event has in the REST API."""
    event = MessageToDict(request, preserving_proto_field_name=True)
    for name in ("tenant", "idempotency_key"):
        event.pop(name, None)
    if "to" in event:
        event["to"] = [_to_rest_entry(entry, index) for index, entry in enumerate(event["to"])]
    return _parse_data_json(event, "data_json")


def _to_rest_entry(entry: dict[str, Any], index: int) -> Any:
    if "recipient" in entry:
        return _parse_data_json(entry["recipient"], f"to[{index}].recipient.data_json")
    return entry.get("id", entry)


def _parse_data_json(fields: dict[str, Any], field_path: str) -> dict[str, Any]:
    if "data_json" in fields:
        try:
            fields["data"] = parse_json_body(fields.pop("data_json").encode())[0]
        except Problem as problem:
            raise Problem(400, str(problem.get_codes()), f"{field_path}: {problem}") from None
    return fields
