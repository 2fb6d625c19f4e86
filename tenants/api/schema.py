"""Adjusts the OpenAPI document that drf-spectacular generates."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import force_instance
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


class BearerAuthenticationExtension(OpenApiAuthenticationExtension):
    target_class = "tenants.api.authentication.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class ApiSchema(AutoSchema):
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
        """Document the body of a custom DELETE action. drf-spectacular gives a DELETE no body."""
        method = self.method
        if method == "DELETE" and getattr(self.view, "action", None) != "destroy":
            self.method = "POST"
        try:
            return super()._get_request_body(direction)
        finally:
            self.method = method

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)
        serializer = force_instance(serializer)
        # An inherited docstring describes a base class, not this component.
        if not type(serializer).__doc__:
            schema.pop("description", None)
        # A stored row is shown with all its fields, including those that a request may omit.
        if direction == "response" and isinstance(serializer, serializers.ModelSerializer):
            schema["required"] = sorted(schema["properties"])
        return schema

    def _map_serializer_field(self, field: Any, direction: Any, *args: Any, **kwargs: Any) -> Any:
        schema = super()._map_serializer_field(field, direction, *args, **kwargs)
        if isinstance(field, serializers.EmailField) and schema.get("format") == "email":
            # A domain may be in any script.
            schema["format"] = "idn-email"
        return schema

    def get_override_parameters(self) -> list[Any]:
        filters = getattr(self.view, "filter_serializer", None)
        is_list = getattr(self.view, "action", None) == "list"
        return [filters] if is_list and filters and filters._declared_fields else []

    def get_tags(self) -> list[str]:
        parts = [p for p in self.path.split("/") if p not in ("", "api", "v1") and p[0] != "{"]
        return [parts[1] if parts[0] == "tenants" and len(parts) > 1 else parts[0]]
