"""Sends test events and test messages from the admin."""

from typing import Any
from uuid import UUID

from rest_framework import serializers

from notifications.intake.accept import accept
from notifications.intake.serializers import EventSerializer, SendSerializer
from notifications.preview.real_samples import TEST_EVENT_TYPE
from notifications.states import Entrance
from tenants.admin.controls import TextList
from tenants.admin.forms import Form, tenant_control
from tenants.api.problems import Problem
from tenants.models import Tenant

RECIPIENT_HELP = "A recipient's id, an email address, or a phone number that starts with +."


def _parse_recipient(value: str) -> Any:
    if "@" in value:
        return {"email": value}
    return {"phone": value} if value.startswith("+") else value


def event_form(slugs: list[str]) -> Form:
    form = Form(EventSerializer())
    controls = form.controls
    to_help = f"One per line. {RECIPIENT_HELP} A rule with its own recipients ignores these."
    form.root.children = {
        "tenant": tenant_control(slugs),
        **{name: controls[name] for name in ("type", "source", "priority")},
        "to": TextList(label="To", lines=2, help=to_help),
        "data": controls["data"],
    }
    return form


def send_event(tenants: dict[str, Tenant], values: dict[str, Any]) -> UUID:
    if not (tenant := tenants.get(values.pop("tenant", ""))):
        raise serializers.ValidationError({"tenant": "Choose a tenant."})
    event = values | {"to": [_parse_recipient(each) for each in values.get("to", ())]}
    return _accept(tenant, Entrance.EVENT, EventSerializer, event)


def send_content(
    tenant: Tenant, channel: str, to: str, content: dict[str, Any], *, sensitive: bool
) -> UUID:
    """Sends a required message, so that no preference blocks the test."""
    send = {"type": TEST_EVENT_TYPE, "channel": channel, "content": content, "required": True}
    send |= {"to": [_parse_recipient(to)] if to else [], "sensitive": sensitive}
    return _accept(tenant, Entrance.SEND, SendSerializer, send)


def _accept(tenant: Tenant, entrance: str, schema: Any, data: dict[str, Any]) -> UUID:
    if tenant.suspended:
        raise Problem(403, "tenant_suspended", "This tenant is suspended.")
    event = schema(context={"phone_region": tenant.phone_region}).run_validation(data)
    return accept(tenant, entrance, lambda: [event])[0]
