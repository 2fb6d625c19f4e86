from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.fields import IntegerField
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from notifications.models import Upload
from notifications.uploads import control, serializers
from tenants.api.bodies import JsonParser
from tenants.api.lists import NewestFirst, Page, own_url
from tenants.api.problems import too_large
from tenants.api.serializers import Strict
from tenants.api.views import ReadView


class RowPage(Page):
    cursor = IntegerField(min_value=0, max_value=2**31 - 1, default=0)  # type: ignore[assignment]


class FromTheTop(NewestFirst):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page = RowPage().run_validation(request.query_params)
        rows = list(queryset.filter(number__gt=page["cursor"])[: page["limit"] + 1])
        if rows[page["limit"] :]:
            rows.pop()
            self.next = replace_query_param(own_url(request), "cursor", rows[-1].number)
        return rows


class UploadsView(ReadView):
    queryset = Upload.objects.all()
    serializer_class = serializers.UploadSerializer
    parser_classes = [MultiPartParser]
    lookup_field = "id"

    @extend_schema(request=serializers.NewUploadSerializer, responses={202: serializer_class})
    def create(self, request: Request, slug: str) -> Response:
        """Take a CSV or xlsx file and check it. Nothing is imported or sent until it is started."""
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.TIDINGS_MAX_REQUEST_BYTES:
            raise too_large("The body", settings.TIDINGS_MAX_REQUEST_BYTES)
        given = self.read(serializers.NewUploadSerializer)
        upload = control.create(self.tenant.id, given, self.author)
        return Response(self.get_serializer(upload).data, 202)

    @extend_schema(responses=serializers.BadRowSerializer(many=True))
    @action(detail=True, url_path="bad-rows", pagination_class=FromTheTop)
    def bad_rows(self, request: Request, slug: str, id: str) -> Response:
        """The rows that cannot be used, in the file's order, each with its causes."""
        page = self.paginate_queryset(control.bad_rows(self.get_object()))
        return self.get_paginated_response(serializers.BadRowSerializer(page, many=True).data)

    @extend_schema(request=serializers.StartUploadSerializer, responses={202: serializer_class})
    @action(detail=True, methods=["post"], parser_classes=[JsonParser])
    def start(self, request: Request, slug: str, id: str) -> Response:
        """Import or send the checked rows, in the background."""
        upload = self.get_object()
        control.start(upload, self.author, **self.read(serializers.StartUploadSerializer))
        return Response(self.get_serializer(upload).data, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, slug: str, id: str) -> Response:
        """Take no further row, and cancel the messages that have not started."""
        self.read(Strict)
        upload = self.get_object()
        control.cancel(upload, self.author)
        return Response(self.get_serializer(upload).data)
