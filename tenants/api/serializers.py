"""What every serializer shares: unknown fields are errors, and secrets are write-only."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers


class Strict(serializers.Serializer[Any]):
    """Refuses fields that it does not know, so that a typo is never ignored."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [k for k in data if k not in self.fields]):
            raise serializers.ValidationError(
                {name: ["Unknown field."] for name in unknown[:20]}, code="unknown_field"
            )
        return super().to_internal_value(data)


class SecretField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("trim_whitespace", False)
        super().__init__(write_only=True, **options)
