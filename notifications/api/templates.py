"""Templates: create, change, list versions, roll back and preview."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.content import serializers
from notifications.content.catalogue import VersionContent, find_template
from notifications.content.liquid import LiquidError
from notifications.content.samples import SAMPLE_FIELDS
from notifications.content.serializers import VERSIONED_FIELDS
from notifications.models import Template
from notifications.preview.templates import preview, sample_variables
from tenants import writes
from tenants.access import Right
from tenants.api.problems import Problem
from tenants.api.views import ConfigurationView


class TemplatesView(ConfigurationView):
    """A template holds the content of a message, for each language. It keeps its versions."""

    queryset = Template.objects.all()
    serializer_class = serializers.TemplateSerializer
    required_rights = {"render": Right.READ}

    @extend_schema(responses=serializers.TemplateVersionSerializer(many=True))
    @action(["GET"], detail=True)
    def versions(self, request: Request, **_: Any) -> Response:
        page = self.paginate_queryset(self.get_object().versions.all())
        serializer = serializers.TemplateVersionSerializer(page, many=True)
        return self.get_paginated_response(serializer.data)

    @extend_schema(request=serializers.RollbackSerializer)
    @action(["POST"], detail=True)
    def rollback(self, request: Request, **_: Any) -> Response:
        """Create a new version with the content of an earlier one."""
        template = self.get_object()
        number = self.validate_body(serializers.RollbackSerializer)["version"]
        content = template.versions.filter(version=number).values(*VERSIONED_FIELDS).first()
        if content is None:
            raise ValidationError({"version": f"This template has no version {number}."})
        serializer = self.get_serializer(template, data=content, partial=True)
        return Response(writes.save(serializer, self.author).data)

    @extend_schema(request=serializers.RenderSerializer, responses=serializers.RenderedSerializer)
    @action(["POST"], detail=True)
    def render(self, request: Request, key: str, **_: Any) -> Response:
        """Preview the template with the given sample, or else with its own.

        Give `content` to preview an unsaved one.
        """
        body = self.validate_body(serializers.RenderSerializer)
        draft = {name: body[name] for name in VERSIONED_FIELDS if name in body}
        stored = find_template(self.tenant_id, key)
        if not stored and "content" not in draft:
            raise NotFound
        template: Any = self.get_serializer(stored, data={"key": key, **draft}, partial=True)
        template.is_valid(raise_exception=True)
        profile = self.profile if self.tenant_id else None
        shared = bool(stored and stored.tenant_id is None)
        sample = stored.sample if stored and SAMPLE_FIELDS.isdisjoint(body) else body
        variables = sample_variables(profile, sample, body.get("locale", ""))
        version = VersionContent(**template.versioned_values())
        channel, required = body.get("channel", "email"), body.get("required", False)
        try:
            return Response(
                preview(profile, version, variables, channel, required=required, shared=shared)
            )
        except LiquidError as error:
            raise Problem(422, error.code, str(error)) from None


class SharedTemplatesView(TemplatesView):
    serializer_class = serializers.SharedTemplateSerializer
