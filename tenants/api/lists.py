"""Cursor pagination and filters for the API's lists. An unknown filter is an error."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError as DjangoValidationError
from django.db.models import Q
from rest_framework import serializers
from rest_framework.filters import BaseFilterBackend
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 500


class PageParameters(serializers.Serializer[Any]):
    limit = serializers.IntegerField(
        min_value=1, max_value=MAX_PAGE_SIZE, default=DEFAULT_PAGE_SIZE
    )
    cursor = serializers.CharField(required=False)


class NewestFirstPagination(BasePagination):
    """Primary keys grow with time, so the cursor is the last primary key of the previous page."""

    next: str | None = None

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page = PageParameters().run_validation(request.query_params)
        if "cursor" in page:
            try:
                cursor = queryset.model._meta.pk.clean(page["cursor"], None)
            except DjangoValidationError:
                errors = {"cursor": "Not a cursor of this list."}
                raise serializers.ValidationError(errors) from None
            queryset = queryset.filter(pk__lt=cursor)
        rows = list(queryset.order_by("-pk")[: page["limit"] + 1])
        rows, self.next = split_page(request, rows, page["limit"], "pk")
        return rows

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": {"type": "string", "nullable": True}},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        limit = {"minimum": 1, "maximum": MAX_PAGE_SIZE, "default": DEFAULT_PAGE_SIZE}
        return [
            {"name": "limit", "in": "query", "schema": {"type": "integer", **limit}},
            {"name": "cursor", "in": "query", "schema": {"type": "string"}},
        ]


def split_page(
    request: Request, rows: list[Any], limit: int, cursor_field: str
) -> tuple[list[Any], str | None]:
    """Takes up to `limit` + 1 rows. Returns the page, and the next page's URL if there is one."""
    if len(rows) <= limit:
        return rows, None
    cursor = getattr(rows[limit - 1], cursor_field)
    return rows[:limit], replace_query_param(public_request_url(request), "cursor", cursor)


def public_request_url(request: Request) -> str:
    # Behind a proxy the request's scheme is not the one that the client used.
    public: str = settings.TIDINGS_PUBLIC_URL
    if public.endswith(f"//{request.get_host()}"):
        return public + request.get_full_path()
    return request.build_absolute_uri()


class SerializerFilterBackend(BaseFilterBackend):
    """Filters by the view's `filter_serializer`. Each field's `source` is an ORM lookup."""

    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> Any:
        if view.detail:
            return queryset
        paging = PageParameters._declared_fields
        given = {k: v for k, v in request.query_params.items() if v and k not in paging}
        serializer = view.filter_serializer(context=view.get_serializer_context())
        return apply_filters(queryset, serializer.run_validation(given))


def apply_filters(queryset: Any, filters: dict[str, Any]) -> Any:
    """Each filter is an ORM lookup with its value, unless its value is a whole condition."""
    return queryset.filter(*(v if isinstance(v, Q) else Q(**{k: v}) for k, v in filters.items()))
