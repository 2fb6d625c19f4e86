"""Checks a WhatsApp step against its template, when the rule is saved or the send is made."""

from collections.abc import Mapping
from typing import Any

from rest_framework.serializers import ValidationError

from channels_app.messages import Channel
from channels_app.whatsapp.catalogue import get_catalogue
from notifications.delivery.whatsapp.parameters import expected_parameters, flatten_parameters


def validate_whatsapp_step(step: Mapping[str, Any], tenant_id: int, version: int) -> None:
    if not (key := step.get("whatsapp_template")):
        if step.get("parameters"):
            raise ValidationError({"parameters": ["These need a whatsapp_template."]})
        return
    if step["channel"] != Channel.WHATSAPP:
        raise ValidationError({"whatsapp_template": ["Only the whatsapp channel takes this."]})
    if step.get("template") or "content" in step:
        raise ValidationError({"whatsapp_template": ["Give this or other content, not both."]})
    if not (entry := get_catalogue(tenant_id, version).get(key)):
        message = f"There is no WhatsApp template called {key}."
        raise ValidationError({"whatsapp_template": [message]})
    given = flatten_parameters(step.get("parameters") or {})
    wordings = entry.content.values()
    expected = [item for wording in wordings for item in expected_parameters(wording).items()]
    errors = dict.fromkeys(given.keys() - dict(expected).keys(), f"{key} has no such variable.")
    missing = [name for name, is_required in expected if is_required and name not in given]
    errors |= dict.fromkeys(missing, f"{key} needs this.")
    if errors:
        raise ValidationError({"parameters": errors})
