"""Events that are sent from the admin, to see a set-up work."""

from typing import Any
from uuid import UUID

from rest_framework import serializers

from notifications.intake.accept import accept
from notifications.intake.serializers import EventSerializer, SendSerializer
from notifications.states import Entrance
from tenants.admin.controls import Lines, Select
from tenants.admin.forms import Form
from tenants.api.problems import Problem
from tenants.models import Tenant

WHO = "A recipient's id, an email address, or a phone number that starts with +."


def entry_for(typed: str) -> Any:
    if "@" in typed:
        return {"email": typed}
    return {"phone": typed} if typed.startswith("+") else typed


def event_form(slugs: list[str]) -> Form:
    form = Form(EventSerializer())
    usual = form.controls
    form.root.children = {
        "tenant": Select(label="Tenant", choices={slug: slug for slug in slugs}, required=True),
        **{name: usual[name] for name in ("type", "source", "priority")},
        "to": Lines(
            label="To", lines=2, help=f"One a line. {WHO} A rule that lists its own ignores these."
        ),
        "data": usual["data"],
    }
    return form


def send_event(tenants: dict[str, Tenant], typed: dict[str, Any]) -> UUID:
    if not (tenant := tenants.get(typed.pop("tenant", ""))):
        raise serializers.ValidationError({"tenant": "Choose a tenant."})
    event = typed | {"to": [entry_for(each) for each in typed.get("to", ())]}
    return _accept(tenant, Entrance.EVENT, EventSerializer, event)


def send_content(tenant: Tenant, channel: str, to: str, content: dict[str, str]) -> UUID:
    """As a required message, so that no preference hides the test."""
    send = {"type": "tidings.test", "channel": channel, "content": content, "required": True}
    send["to"] = [entry_for(to)] if to else []
    return _accept(tenant, Entrance.SEND, SendSerializer, send)


def _accept(tenant: Tenant, entrance: str, schema: Any, given: dict[str, Any]) -> UUID:
    if tenant.suspended:
        raise Problem(403, "tenant_suspended", "This tenant is suspended.")
    event = schema(context={"phone_region": tenant.phone_region}).run_validation(given)
    return accept(tenant.pk, entrance, lambda: [event])[0]
