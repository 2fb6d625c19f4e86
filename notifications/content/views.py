from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.content import serializers
from notifications.content.catalogue import Version, named
from notifications.content.liquid import LiquidError
from notifications.content.preview import preview
from notifications.content.serializers import VERSIONED
from notifications.models import Template
from tenants import writes
from tenants.access import Right
from tenants.api.problems import Problem
from tenants.api.views import ConfigurationView


class TemplatesView(ConfigurationView):
    queryset = Template.objects.all()
    serializer_class = serializers.TemplateSerializer
    needs = {"render": Right.READ}

    @extend_schema(responses=serializers.TemplateVersionSerializer(many=True))
    @action(["GET"], detail=True)
    def versions(self, request: Request, **_: Any) -> Response:
        page = self.paginate_queryset(self.get_object().versions.all())
        return self.get_paginated_response(
            serializers.TemplateVersionSerializer(page, many=True).data
        )

    @extend_schema(request=serializers.RollbackSerializer)
    @action(["POST"], detail=True)
    def rollback(self, request: Request, **_: Any) -> Response:
        """Make a new version with the wording of an earlier one."""
        template, number = self.get_object(), self.read(serializers.RollbackSerializer)["version"]
        wording = template.versions.filter(version=number).values(*VERSIONED).first()
        if wording is None:
            raise ValidationError({"version": f"This template has no version {number}."})
        serializer = self.get_serializer(template, data=wording, partial=True)
        return Response(writes.save(serializer, self.author).data)

    @extend_schema(request=serializers.RenderSerializer, responses=serializers.RenderedSerializer)
    @action(["POST"], detail=True)
    def render(self, request: Request, key: str, **_: Any) -> Response:
        """Preview the template on sample data. With `content`, it need not be stored yet."""
        sample = self.read(serializers.RenderSerializer)
        draft = {name: sample[name] for name in VERSIONED if name in sample}
        stored = named(self.tenant_id, key)
        if not stored and "content" not in draft:
            raise NotFound
        template: Any = self.get_serializer(stored, data={"key": key, **draft}, partial=True)
        template.is_valid(raise_exception=True)
        profile = self.profile if self.tenant_id else None
        shared = bool(stored and stored.tenant_id is None)
        try:
            return Response(preview(profile, Version(**template.wording()), sample, shared=shared))
        except LiquidError as error:
            raise Problem(422, error.code, str(error)) from None


class SharedTemplatesView(TemplatesView):
    serializer_class = serializers.SharedTemplateSerializer
