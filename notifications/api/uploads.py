"""Uploads of CSV and xlsx files: check, start and cancel."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.fields import IntegerField
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.models import Upload
from notifications.uploads import lifecycle, serializers
from tenants.api.bodies import JsonParser
from tenants.api.lists import NewestFirstPagination, PageParameters, split_page
from tenants.api.problems import too_large_error
from tenants.api.serializers import Strict
from tenants.api.views import ReadView


class RowPage(PageParameters):
    cursor = IntegerField(min_value=0, max_value=2**31 - 1, default=0)  # type: ignore[assignment]


class RowOrderPagination(NewestFirstPagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page = RowPage().run_validation(request.query_params)
        rows = list(queryset.filter(number__gt=page["cursor"])[: page["limit"] + 1])
        rows, self.next = split_page(request, rows, page["limit"], "number")
        return rows


class UploadsView(ReadView):
    queryset = Upload.objects.all()
    serializer_class = serializers.UploadSerializer
    parser_classes = [MultiPartParser]
    lookup_field = "id"

    @extend_schema(request=serializers.NewUploadSerializer, responses={202: serializer_class})
    def create(self, request: Request, slug: str) -> Response:
        """Upload and check a CSV or xlsx file. Nothing is imported or sent until you start it."""
        if int(request.META.get("CONTENT_LENGTH") or 0) > settings.TIDINGS_MAX_REQUEST_BYTES:
            raise too_large_error("The body", settings.TIDINGS_MAX_REQUEST_BYTES)
        values = self.validate_body(serializers.NewUploadSerializer)
        upload = lifecycle.create(self.tenant.id, values, self.author)
        return Response(self.get_serializer(upload).data, 202)

    @extend_schema(responses=serializers.BadRowSerializer(many=True))
    @action(detail=True, url_path="bad-rows", pagination_class=RowOrderPagination)
    def bad_rows(self, request: Request, slug: str, id: str) -> Response:
        """List the rows that cannot be used, with their errors, in the order of the file."""
        page = self.paginate_queryset(lifecycle.bad_rows(self.get_object()))
        return self.get_paginated_response(serializers.BadRowSerializer(page, many=True).data)

    @extend_schema(request=serializers.StartUploadSerializer, responses={202: serializer_class})
    @action(detail=True, methods=["post"], parser_classes=[JsonParser])
    def start(self, request: Request, slug: str, id: str) -> Response:
        """Import or send the checked rows, in the background."""
        upload, options = self.get_object(), self.validate_body(serializers.StartUploadSerializer)
        lifecycle.start(upload, self.author, **options)
        return Response(self.get_serializer(upload).data, 202)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, slug: str, id: str) -> Response:
        """Stop processing rows, and cancel the deliveries that are still pending."""
        self.validate_body(Strict)
        upload = self.get_object()
        lifecycle.cancel(upload, self.author)
        return Response(self.get_serializer(upload).data)
