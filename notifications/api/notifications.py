"""Notifications: list, read and search."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.fields import UUIDField
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.models import Notification
from notifications.search import serializers
from notifications.search.find import build_search
from notifications.search.serializers import NotificationSerializer, SearchFilters
from tenants.api.lists import PageParameters, split_page
from tenants.api.views import TenantView


class UuidPage(PageParameters):
    cursor = UUIDField(  # type: ignore[assignment]
        required=False, error_messages={"invalid": "Not a cursor of this list."}
    )


class NotificationsView(TenantView):
    queryset = Notification.objects.all()
    serializer_class = NotificationSerializer
    filter_serializer = serializers.NotificationFilters

    def list(self, request: Request, **_: Any) -> Response:
        """List notifications. `data.NAME=VALUE` filters by a top-level field of event data."""
        return self._page(serializers.NotificationFilters())

    def retrieve(self, request: Request, **_: Any) -> Response:
        """Get one notification, with its deliveries."""
        for notification in serializers.serialize_notifications([self.get_object()]):
            return Response(notification)
        raise NotFound

    @extend_schema(parameters=[SearchFilters], responses=NotificationSerializer(many=True))
    @action(["GET"], detail=False)
    def search(self, request: Request, **_: Any) -> Response:
        """Search messages and their metadata, newest first. The list's filters also apply."""
        return self._page(SearchFilters())

    def _page(self, filters: serializers.NotificationFilters) -> Response:
        query = self.request.query_params
        page = UuidPage().run_validation(query)
        values = {k: v for k, v in query.items() if v and k not in PageParameters._declared_fields}
        found = build_search(self.tenant.id, **filters.run_validation(values))
        rows = found.page(page["limit"] + 1, page.get("cursor"))
        rows, next_url = split_page(self.request, rows, page["limit"], "pk")
        return Response({"results": serializers.serialize_notifications(rows), "next": next_url})
