"""Base serializers and fields. Unknown fields are errors, and secrets are write-only."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property, lru_cache
from typing import Any, ClassVar, TypeVar

from rest_framework import serializers
from rest_framework.fields import empty

from tenants.models import Tenant


class Strict(serializers.Serializer[Any]):
    """Refuses fields that it does not know, so that a typo is never ignored."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [k for k in data if k not in self.fields]):
            raise serializers.ValidationError(
                {name: ["Unknown field."] for name in unknown[:20]}, code="unknown_field"
            )
        if type(data) is dict and None in data.values():
            data = self._without_nulls(data)
        if type(data) is not dict or not self.context.get("reused"):
            return super().to_internal_value(data)
        return super(Strict, self._narrowed_copy(tuple(data))).to_internal_value(data)

    @cached_property
    def _narrowed_copy(self) -> Callable[[tuple[str, ...]], "Strict"]:
        """Returns a copy without the absent optional fields: DRF skips each by a slow exception."""

        @lru_cache(64)
        def copy_for(given: tuple[str, ...]) -> Strict:
            serializer = copy(self)
            serializer.fields = {  # type: ignore[assignment]
                name: field
                for name, field in self.fields.items()
                if name in given or field.required or field.default is not empty
            }
            return serializer

        return copy_for

    def run_validators(self, value: Any) -> None:
        # DRF walks every field to prepare for validators, even when there are none.
        if self.validators:
            super().run_validators(value)

    def _without_nulls(self, data: dict[str, Any]) -> dict[str, Any]:
        """Drop the nulls that typed clients send for unset fields. In a PATCH, null clears text."""
        kept = {}
        for name, value in data.items():
            field = self.fields[name]
            if value is not None or field.required or field.allow_null:
                kept[name] = value
            elif self.partial:
                kept[name] = "" if getattr(field, "allow_blank", False) else None
        return kept


class SecretField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("trim_whitespace", False)
        super().__init__(write_only=True, **options)


class SafeSlugRelatedField(serializers.SlugRelatedField[Any]):
    """Validates the slug as text first. DRF would pass any value to the database, even NUL."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(serializers.CharField().run_validation(data))


class NestedObjectField(serializers.JSONField):
    """A nested object that is always validated in full.

    DRF makes nested serializers partial in a PATCH, which would let a step lose its channel.
    """

    def __init__(self, schema: Any, *, many: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.schema, self.many = schema, many

    def to_internal_value(self, data: Any) -> Any:
        return self.schema(many=self.many, context=self.context).run_validation(data)


class ConfigurationSerializer(Strict, serializers.ModelSerializer[Any]):
    """The base serializer of configuration. `tenants.writes` saves it.

    The context holds `tenant_id`, which is None for shared configuration.
    """

    # Fields that cannot change after creation.
    immutable_fields: ClassVar[tuple[str, ...]] = ("key",)

    @property
    def tenant_id(self) -> Any:
        return self.context["tenant_id"]

    def value_after_save(self, attrs: Mapping[str, Any], name: str) -> Any:
        """A field's value once this change is saved."""
        if name in attrs:
            return attrs[name]
        model: Any = self.Meta.model
        return getattr(self.instance or model(), name)

    def to_internal_value(self, data: Any) -> Any:
        attrs = super().to_internal_value(data)
        for name in getattr(self.Meta, "read_only_fields", ()):
            if name in data and data[name] != self.value_after_save({}, name):
                message = "This is changed through routes of its own, such as /resume."
                raise serializers.ValidationError({name: [message]})
        for name in self.immutable_fields if self.instance else ():
            if self.value_after_save(attrs, name) != getattr(self.instance, name):
                raise serializers.ValidationError({name: ["This cannot be changed."]})
        return attrs

    def validate_key(self, key: str) -> str:
        model: Any = self.Meta.model
        if not self.instance and model.objects.filter(tenant_id=self.tenant_id, key=key).exists():
            raise serializers.ValidationError("This key is already in use.", code="unique")
        return key

    def create(self, validated_data: Any) -> Any:
        return super().create({**validated_data, "tenant_id": self.tenant_id})

    def remove(self, instance: Any) -> None:
        instance.delete()


class SharedSerializerMixin(serializers.Serializer[Any]):
    """Adds `granted_to`, for configuration that an operator shares with tenants."""

    granted_to = SafeSlugRelatedField(
        slug_field="slug", many=True, queryset=Tenant.objects.all(), required=False
    )


S = TypeVar("S", bound=Strict)


@lru_cache(256)
def cached_serializer(schema: type[S], phone_region: str) -> S:
    """A reusable serializer, for `run_validation` only. Building one costs more than an insert."""
    return schema(context={"phone_region": phone_region, "reused": True})
