"""Submits an event through each entry point. Each returns the error's message, or None."""

import hmac
import json
import secrets

from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass
from rest_framework.exceptions import ValidationError

from notifications.intake.rabbitmq.messages import BrokerMessage, store_all
from notifications.intake.rpc.methods import send_event
from notifications.intake.rpc.schema import SERVICE
from tenants.api.problems import first_error_message


def _post(tenant, path, body):
    reply = tenant.post(path, body)
    return None if reply.status == 202 else reply.expect(400)["detail"]


def rest(tenant, event):
    return _post(tenant, "events", event)


def batch(tenant, event):
    return _post(tenant, "events/batch", {"events": [event]})


def send(tenant, event):
    return _post(tenant, "send", {"channel": "email", "content": {"text": "Hello"}, **event})


def grpc(tenant, event):
    request = GetMessageClass(SERVICE.methods_by_name["SendEvent"].input_type)()
    ParseDict({**event, "tenant": tenant.slug, "to": [{"id": key} for key in event["to"]]}, request)
    try:
        send_event(request, f"Bearer {tenant.api_key}")
    except ValidationError as error:
        return first_error_message(error)
    return None


def rabbitmq(tenant, event):
    body = json.dumps(event).encode()
    signature = hmac.digest(tenant.ingest_secret.encode(), body, "sha256").hex()
    message = BrokerMessage(secrets.token_bytes(8), tenant.slug, signature, body)
    store_all([message])
    return message.error and message.error[1]


ENTRANCES = [rest, batch, send, grpc, rabbitmq]
