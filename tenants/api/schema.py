"""What the OpenAPI document needs beyond drf-spectacular's defaults."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class FieldErrorSerializer(serializers.Serializer[Any]):
    field = serializers.CharField()
    message = serializers.CharField()


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField()
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True, required=False)  # type: ignore[assignment]


class Bearer(OpenApiAuthenticationExtension):
    target_class = "tenants.api.authentication.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            problem = self.resolve_serializer(ProblemSerializer(), "response").ref
            operation["responses"]["default"] = {
                "description": "A problem document (RFC 9457).",
                "content": {"application/problem+json": {"schema": problem}},
            }
        return operation

    def _get_request_body(self, direction: str = "request") -> Any:
        """The library gives a DELETE none, but one that is an action of its own reads a body."""
        method = self.method
        if method == "DELETE" and getattr(self.view, "action", None) != "destroy":
            self.method = "POST"
        try:
            return super()._get_request_body(direction)
        finally:
            self.method = method

    def _map_serializer_field(self, field: Any, direction: Any, *args: Any, **kwargs: Any) -> Any:
        schema = super()._map_serializer_field(field, direction, *args, **kwargs)
        if not isinstance(field, serializers.CharField):
            return schema
        if schema.get("format") == "email":
            # A domain may be in any script.
            schema["format"] = "idn-email"
        if field.allow_blank and (form := schema.keys() & {"format", "pattern"}):
            schema["anyOf"] = [{name: schema.pop(name) for name in sorted(form)}, {"maxLength": 0}]
        return schema

    def get_override_parameters(self) -> list[Any]:
        selection = getattr(self.view, "selection", None)
        is_list = getattr(self.view, "action", None) == "list"
        return [selection] if is_list and selection and selection._declared_fields else []

    def get_tags(self) -> list[str]:
        words = [word for word in self.path.split("/") if word and not word.startswith("{")]
        words = [word for word in words if word not in ("api", "v1")]
        return [words[1] if words[0] == "tenants" and len(words) > 1 else words[0]]
