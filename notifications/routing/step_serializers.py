"""The serializers of a rule's steps."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from rest_framework import serializers

from channels_app.configs import configs_of
from channels_app.messages import Channel
from notifications.content.catalogue import template_pins
from notifications.content.liquid import LiquidError, compile_value
from notifications.delivery.whatsapp.parameters import WhatsAppParametersSerializer
from notifications.delivery.whatsapp.step_validation import validate_whatsapp_step
from notifications.recipients.local_time import WEEKDAYS
from notifications.rules.steps import MAX_DIGEST_EVENTS
from tenants.api.fields import KeyField, SecondsField
from tenants.api.serializers import Strict


class ThrottleSerializer(Strict):
    count = serializers.IntegerField(min_value=1, max_value=1000)
    seconds = SecondsField()


class AtField(serializers.CharField):
    """`09:00`, or with a weekday: `Monday 09:00`, `mon 9:00`, `Mondays at 09:00`."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, dict) and data.keys() <= {"weekday", "time"}:
            data = f"{data.get('weekday') or ''} {data.get('time')}"
        typed = super().to_internal_value(data).lower()
        if parts := re.fullmatch(
            r"(?a)(?:([a-z]{3,9}?)s? +(?:at +)?)?([01]?\d|2[0-3]):([0-5]\d)", typed
        ):
            days = [day for day in WEEKDAYS if day.startswith(parts[1])] if parts[1] else [""]
            if days:
                return f"{days[0]} {parts[2]:0>2}:{parts[3]}".strip()
        raise serializers.ValidationError("Give a time such as 09:00, or Monday 09:00.")


class DigestSerializer(Strict):
    window = SecondsField(required=False)
    at = AtField(required=False)
    key = serializers.CharField(
        max_length=1000,
        required=False,
        allow_blank=True,
        help_text="Liquid, such as {{ data.project }}. Each value gets a digest of its own.",
    )
    max_events = serializers.IntegerField(min_value=1, max_value=MAX_DIGEST_EVENTS, required=False)

    def validate_key(self, source: str) -> str:
        # Taken literally, a bare path would put every event under one key.
        is_path = re.fullmatch(r"(data|event|recipient)\.[\w.]+", source)
        return validate_liquid(compile_value, f"{{{{ {source} }}}}" if is_path else source)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("window" in attrs) == ("at" in attrs):
            raise serializers.ValidationError("Give either window or at.")
        return attrs


def validate_liquid(compiler: Callable[[str], object], source: str) -> str:
    try:
        compiler(source)
    except LiquidError as error:
        raise serializers.ValidationError(str(error), code=error.code) from None
    return source


class StepFields(Strict):
    """What a rule's step and a direct send have in common."""

    channel = serializers.ChoiceField([channel.value for channel in Channel])
    template = KeyField(required=False, allow_null=True)
    config = KeyField(required=False, allow_null=True, allow_blank=True)
    app = serializers.CharField(max_length=100, required=False, allow_blank=True)
    whatsapp_template = KeyField(required=False, allow_null=True)


class StepSerializer(StepFields):
    delay = SecondsField(min_value=0, required=False)
    throttle = ThrottleSerializer(required=False, allow_null=True)
    digest = DigestSerializer(required=False, allow_null=True)
    unless = serializers.ChoiceField(
        ["read", "delivered", "sent"],
        required=False,
        allow_null=True,
        help_text="Skip this step if an earlier one got this far.",
    )
    fallback_after = SecondsField(
        required=False,
        allow_null=True,
        help_text="With unless: sent, stop an earlier step that has been unable to send for this "
        "long, and send this one. By default half the ttl, and at most 5 minutes.",
    )
    parameters = WhatsAppParametersSerializer(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("fallback_after") and attrs.get("unless") != "sent":
            message = "Only a step with unless: sent is a fallback."
            raise serializers.ValidationError({"fallback_after": [message]})
        return {name: value for name, value in attrs.items() if value not in (None, "")}


def check_references(step: Mapping[str, Any], tenant_id: int, version: int) -> None:
    """Check that the step's template and config exist, so that a typo is reported at once."""
    validate_whatsapp_step(step, tenant_id, version)
    template, config, channel = step.get("template"), step.get("config"), step["channel"]
    if template and template not in template_pins(tenant_id, version):
        message = f"There is no template called {template}."
        raise serializers.ValidationError({"template": [message]})
    if config and not configs_of(tenant_id, version).for_message(channel, "", "", config):
        message = f"There is no active {channel} config called {config}."
        raise serializers.ValidationError({"config": [message]})
