from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.content import serializers
from notifications.models import Template
from tenants.api.views import ConfigurationView


class TemplatesView(ConfigurationView):
    queryset = Template.objects.all()
    serializer_class = serializers.TemplateSerializer

    @extend_schema(responses=serializers.TemplateVersionSerializer(many=True))
    @action(["GET"], detail=True)
    def versions(self, request: Request, **_: Any) -> Response:
        page = self.paginate_queryset(self.get_object().versions.all())
        return self.get_paginated_response(
            serializers.TemplateVersionSerializer(page, many=True).data
        )


class SharedTemplatesView(TemplatesView):
    serializer_class = serializers.SharedTemplateSerializer
