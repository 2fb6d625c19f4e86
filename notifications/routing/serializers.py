from typing import Any

from rest_framework import serializers

from channels_app.messages import Channel
from notifications.content.liquid import compile_condition, compile_value
from notifications.intake.serializers import PriorityField
from notifications.models import Rule
from notifications.recipients.fields import EntryField, InlineRecipient, Listed
from notifications.routing.audience import is_liquid
from notifications.routing.steps import StepSerializer, check_references, checked
from tenants.api.fields import KeyField, SecondsField
from tenants.api.serializers import Configuration, Whole
from tenants.models import Tenant

MOST_STEPS = 20
VARIABLES = {"data", "event", "recipient", "tenant", "locale", "timezone"}


class RuleEntryField(EntryField):
    """An entry of a rule's `to`, which may take values from the event."""

    def to_internal_value(self, data: Any) -> Any:
        if is_liquid(data):
            return checked(compile_value, data)
        if not (isinstance(data, dict) and any(map(is_liquid, data.values()))):
            return super().to_internal_value(data)
        if data.keys() == {"topic"}:
            return {"topic": checked(compile_value, data["topic"])}
        schema = InlineRecipient(context=self.context)
        liquid = {
            k: checked(compile_value, v)
            for k, v in data.items()
            if is_liquid(v) and k in schema.fields
        }
        plain = schema.to_internal_value({k: v for k, v in data.items() if k not in liquid})
        return schema.validate({**plain, **liquid})


class RuleSerializer(Configuration):
    key = KeyField()
    to = Listed(child=RuleEntryField(), required=False)
    priority = PriorityField(required=False, allow_null=True)
    ttl = SecondsField(required=False, allow_null=True)
    steps = Whole(StepSerializer, many=True)

    class Meta:
        model = Rule
        fields = (
            "key", "event_type", "source", "condition", "to", "category", "required", "priority",
            "ttl", "active", "steps", "created_at", "updated_at",
        )  # fmt: skip

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and is_liquid(data.get("to")):
            data = {**data, "to": [data["to"]]}
        return super().to_internal_value(data)

    def validate_condition(self, source: str) -> str:
        if source:
            names = compile_condition(checked(compile_condition, source)).variables
            if unknown := sorted(filter(None, names - VARIABLES)):
                message = f"There is no variable {unknown[0]}. Did you mean data.{unknown[0]}?"
                raise serializers.ValidationError(message)
        return source

    def validate_steps(self, steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if not 1 <= len(steps) <= MOST_STEPS:
            raise serializers.ValidationError(f"A rule has 1 to {MOST_STEPS} steps.")
        for index, step in enumerate(steps):
            earlier = [before["channel"] for before in steps[:index]]
            if "unless" in step and not earlier:
                raise serializers.ValidationError([{"unless": "There is no earlier step."}])
            if step.get("unless") == "read" and Channel.IN_APP not in earlier:
                error = {"unless": "Only an earlier in_app step can be read."}
                raise serializers.ValidationError([*[{}] * index, error])
        return steps

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.current(attrs, "active"):
            tenant = Tenant.objects.only("version").get(pk=self.context["tenant_id"])
            for index, step in enumerate(self.current(attrs, "steps")):
                try:
                    check_references(step, tenant.pk, tenant.version)
                except serializers.ValidationError as error:
                    raise serializers.ValidationError({f"steps[{index}]": error.detail}) from None
        return attrs

    def remove(self, instance: Rule) -> None:
        instance.active = False
        instance.save()
