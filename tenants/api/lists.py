"""Lists: newest first by cursor, and filters that refuse a typo."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError as DjangoValidationError
from rest_framework import serializers
from rest_framework.filters import BaseFilterBackend
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

DEFAULT_LIMIT = 50
MOST_LIMIT = 500


class Page(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=MOST_LIMIT, default=DEFAULT_LIMIT)
    cursor = serializers.CharField(required=False)


class NewestFirst(BasePagination):
    """Every primary key grows with time, so the last one seen is the cursor."""

    next: str | None = None

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        page = Page().run_validation(request.query_params)
        if "cursor" in page:
            try:
                queryset = queryset.filter(
                    pk__lt=queryset.model._meta.pk.clean(page["cursor"], None)
                )
            except DjangoValidationError:
                raise serializers.ValidationError(
                    {"cursor": "Not a cursor of this list."}
                ) from None
        rows = list(queryset.order_by("-pk")[: page["limit"] + 1])
        if len(rows) > page["limit"]:
            rows.pop()
            self.next = replace_query_param(own_url(request), "cursor", rows[-1].pk)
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
        limit = {"type": "integer", "minimum": 1, "maximum": MOST_LIMIT, "default": DEFAULT_LIMIT}
        return [
            {"name": "limit", "in": "query", "schema": limit},
            {"name": "cursor", "in": "query", "schema": {"type": "string"}},
        ]


def own_url(request: Request) -> str:
    # Behind a proxy the request's scheme is not the one that the client used.
    public: str = settings.TIDINGS_PUBLIC_URL
    if public.endswith(f"//{request.get_host()}"):
        return public + request.get_full_path()
    return request.build_absolute_uri()


class Selection(BaseFilterBackend):
    """Filters by the view's `selection`: a serializer whose fields' sources are ORM look-ups."""

    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> Any:
        if view.detail:
            return queryset
        asked = {
            k: v for k, v in request.query_params.items() if v and k not in Page._declared_fields
        }
        return queryset.filter(
            **view.selection(context=view.get_serializer_context()).run_validation(asked)
        )
