"""Checks a WhatsApp step against its template, when the rule is saved or the send is made."""

from collections.abc import Mapping
from typing import Any

from rest_framework.serializers import ValidationError

from channels_app.messages import Channel
from channels_app.whatsapp.catalogue import catalogue_of
from notifications.whatsapp.parameters import places, sources


def check_whatsapp(step: Mapping[str, Any], tenant_id: int, version: int) -> None:
    if not (key := step.get("whatsapp_template")):
        if step.get("parameters"):
            raise ValidationError({"parameters": ["These need a whatsapp_template."]})
        return
    if step["channel"] != Channel.WHATSAPP:
        raise ValidationError({"whatsapp_template": ["Only the whatsapp channel takes this."]})
    if step.get("template") or "content" in step:
        raise ValidationError({"whatsapp_template": ["Give this or other content, not both."]})
    if not (entry := catalogue_of(tenant_id, version).get(key)):
        raise ValidationError(
            {"whatsapp_template": [f"There is no WhatsApp template called {key}."]}
        )
    given = sources(step.get("parameters") or {})
    taken = [place for wording in entry.content.values() for place in places(wording).items()]
    errors = dict.fromkeys(given.keys() - dict(taken).keys(), f"{key} has no such variable.")
    errors |= {name: f"{key} needs this." for name, needed in taken if needed and name not in given}
    if errors:
        raise ValidationError({"parameters": errors})
