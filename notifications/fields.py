"""Serializer fields that several parts of the API share."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from notifications.states import Priority

PRIORITY_NAMES = [str(label) for label in Priority.labels]


@extend_schema_field({"type": "string", "enum": Priority.labels})
class PriorityField(serializers.Field):
    def to_internal_value(self, data: Any) -> int:
        if data not in PRIORITY_NAMES:
            raise serializers.ValidationError("Use urgent, normal or bulk.")
        return PRIORITY_NAMES.index(data)

    def to_representation(self, value: int) -> str:
        return PRIORITY_NAMES[value]


@extend_schema_field({"type": "object", "additionalProperties": True})
class ObjectField(serializers.Field):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Expected an object.")
        return data


class AwareDateTimeField(serializers.DateTimeField):
    """A time that must include its UTC offset, because otherwise its time zone is unknown."""

    def enforce_timezone(self, value: Any) -> Any:
        if value.tzinfo is None:
            raise serializers.ValidationError("Give the offset too, such as Z or +03:00.")
        if not 1970 < value.year < 9000:
            raise serializers.ValidationError("The year is out of range.")
        return super().enforce_timezone(value)


class SizeLimitedTextField(serializers.CharField):
    """Untrimmed text. `limit_setting` is the name of the setting that limits its size in bytes."""

    def __init__(self, limit_setting: str, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, required=False, **options)
        self.limit_setting = limit_setting

    def to_internal_value(self, data: Any) -> str:
        text, max_bytes = super().to_internal_value(data), getattr(settings, self.limit_setting)
        if len(text.encode(errors="replace")) > max_bytes:
            message = f"This is larger than the limit of {max_bytes:,} bytes."
            raise serializers.ValidationError(message)
        return text
