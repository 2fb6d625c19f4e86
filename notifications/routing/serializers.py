"""The serializer of a rule."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.messages import Channel
from notifications.content.liquid import compile_condition, compile_value
from notifications.fields import PriorityField
from notifications.models import Rule
from notifications.recipients.fields import BoundedListField, EntryField, InlineRecipient
from notifications.recipients.mistaken_ids import mistaken_id_errors
from notifications.routing.step_serializers import StepSerializer, check_references, validate_liquid
from tenants.api.fields import KeyField, SecondsField, is_liquid, reject_liquid
from tenants.api.serializers import ConfigurationSerializer, NestedObjectField
from tenants.models import Tenant

MAX_STEPS = 20
VARIABLES = {"data", "event", "recipient", "tenant", "locale", "timezone"}


# Any value may be Liquid, so the formats of an event's entries do not apply.
@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "object", "additionalProperties": True}]}
)
class RuleEntryField(EntryField):
    """An entry of a rule's `to`, which may take values from the event."""

    def to_internal_value(self, data: Any) -> Any:
        if is_liquid(data):
            return validate_liquid(compile_value, data)
        if not (isinstance(data, dict) and any(map(is_liquid, data.values()))):
            return super().to_internal_value(data)
        if data.keys() == {"topic"}:
            return {"topic": validate_liquid(compile_value, data["topic"])}
        schema = InlineRecipient(context=self.context)
        liquid = {
            k: validate_liquid(compile_value, v)
            for k, v in data.items()
            if is_liquid(v) and k in schema.fields
        }
        plain = schema.to_internal_value({k: v for k, v in data.items() if k not in liquid})
        return schema.validate({**plain, **liquid})


class RuleSerializer(ConfigurationSerializer):
    key = KeyField()
    to = BoundedListField(child=RuleEntryField(), required=False)
    priority = PriorityField(required=False, allow_null=True)
    ttl = SecondsField(required=False, allow_null=True)
    steps = NestedObjectField(StepSerializer, many=True)

    class Meta:
        model = Rule
        fields = (
            "key", "event_type", "source", "condition", "to", "category", "required", "priority",
            "ttl", "active", "steps", "created_at", "updated_at",
        )  # fmt: skip
        extra_kwargs = {"category": {"validators": [reject_liquid]}}

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and is_liquid(data.get("to")):
            data = {**data, "to": [data["to"]]}
        return super().to_internal_value(data)

    def validate_condition(self, source: str) -> str:
        if source:
            condition = compile_condition(validate_liquid(compile_condition, source))
            if unknown := sorted(filter(None, condition.variables - VARIABLES)):
                message = f"There is no variable {unknown[0]}. Did you mean data.{unknown[0]}?"
                raise serializers.ValidationError(message)
            if condition.is_ambiguous:
                raise serializers.ValidationError(
                    "An `or` after an `and` needs parentheses: (a and b) or c, or a and (b or c)."
                )
        return source

    def validate_steps(self, steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if not 1 <= len(steps) <= MAX_STEPS:
            raise serializers.ValidationError(f"A rule has 1 to {MAX_STEPS} steps.")
        for index, step in enumerate(steps):
            earlier = [before["channel"] for before in steps[:index]]
            if "unless" in step and not earlier:
                raise serializers.ValidationError([{"unless": "There is no earlier step."}])
            if step.get("unless") == "read" and Channel.IN_APP not in earlier:
                error = {"unless": "Only an earlier in_app step can be read."}
                raise serializers.ValidationError([*[{}] * index, error])
        return steps

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.value_after_save(attrs, "active"):
            tenant = Tenant.objects.only("version").get(pk=self.context["tenant_id"])
            source = self.value_after_save(attrs, "source") or None
            for index, step in enumerate(self.value_after_save(attrs, "steps")):
                try:
                    check_references(step, tenant.pk, tenant.version, source)
                except serializers.ValidationError as error:
                    raise serializers.ValidationError({f"steps[{index}]": error.detail}) from None
            literal = [None if is_liquid(entry) else entry for entry in attrs.get("to", ())]
            if errors := mistaken_id_errors(tenant.pk, [literal]):
                raise serializers.ValidationError(errors[0])
        return attrs

    def remove(self, instance: Rule) -> None:
        instance.active = False
        instance.save()
