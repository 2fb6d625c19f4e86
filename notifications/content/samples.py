"""The schema of a sample: the made-up event and recipient that a template is previewed with."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from notifications.fields import ObjectField
from tenants import jsontext
from tenants.api.fields import LocaleField, TimezoneField
from tenants.api.serializers import NestedObjectField, Strict

# Well below the limit of a configuration file, so that an exported sample can be applied.
MAX_SAMPLE_DEPTH = 32


class SampleRecipientSerializer(Strict):
    id = serializers.CharField(max_length=200, required=False)
    name = serializers.CharField(max_length=200, required=False)
    email = serializers.CharField(max_length=254, required=False)
    phone = serializers.CharField(max_length=32, required=False)
    locale = LocaleField(required=False)
    timezone = TimezoneField(required=False)
    data = ObjectField(required=False)  # type: ignore[assignment]


class SampleSerializer(Strict):
    data = ObjectField(required=False)  # type: ignore[assignment]
    type = serializers.CharField(max_length=200, required=False)
    source = serializers.CharField(max_length=200, required=False)  # type: ignore[assignment]
    events = serializers.ListField(
        child=ObjectField(), max_length=1000, required=False, help_text="A digest's events' data."
    )
    recipient = SampleRecipientSerializer(required=False)


SAMPLE_FIELDS = frozenset(SampleSerializer().fields)


class StoredSampleField(NestedObjectField):
    def __init__(self) -> None:
        help_text = "Made-up values to preview the template with. No message uses them."
        super().__init__(SampleSerializer, required=False, help_text=help_text)

    def to_internal_value(self, data: Any) -> Any:
        sample, max_bytes = super().to_internal_value(data), settings.TIDINGS_MAX_TEMPLATE_BYTES
        if _is_deeper_than(sample, MAX_SAMPLE_DEPTH):
            message = f"This is nested deeper than the limit of {MAX_SAMPLE_DEPTH} levels."
            raise serializers.ValidationError(message)
        if len(jsontext.encode(sample)) > max_bytes:
            message = f"This is larger than the limit of {max_bytes:,} bytes."
            raise serializers.ValidationError(message)
        return sample


def _is_deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper_than(child, levels - 1) for child in children)
