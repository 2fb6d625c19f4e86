"""The schema of a step."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app.configs import configs_of
from notifications.content.catalogue import pins_of
from notifications.intake.serializers import StepFields
from notifications.whatsapp.parameters import WhatsAppParametersSerializer
from notifications.whatsapp.references import check_whatsapp
from tenants.api.fields import SecondsField


class StepSerializer(StepFields):
    delay = SecondsField(min_value=0, required=False)
    parameters = WhatsAppParametersSerializer(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in attrs.items() if value not in (None, "")}


def check_references(step: Mapping[str, Any], tenant_id: int, version: int) -> None:
    """A typo in a template's or a config's key is refused now, not found in the dead letters."""
    check_whatsapp(step, tenant_id, version)
    template, config, channel = step.get("template"), step.get("config"), step["channel"]
    if template and template not in pins_of(tenant_id, version):
        raise serializers.ValidationError(
            {"template": [f"There is no template called {template}."]}
        )
    if config and not configs_of(tenant_id, version).for_message(channel, "", "", config):
        message = f"There is no active {channel} config called {config}."
        raise serializers.ValidationError({"config": [message]})
