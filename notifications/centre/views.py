from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from notifications.centre.search import search
from notifications.centre.serializers import (
    NotificationSelection,
    NotificationSerializer,
    SearchSelection,
    shown,
)
from notifications.models import Notification
from tenants.api.lists import Page, own_url
from tenants.api.views import TenantView


class IdPage(Page):
    cursor = serializers.UUIDField(  # type: ignore[assignment]
        required=False, error_messages={"invalid": "Not a cursor of this list."}
    )


class NotificationsView(TenantView):
    queryset = Notification.objects.all()
    serializer_class = NotificationSerializer
    selection = NotificationSelection

    def list(self, request: Request, **_: Any) -> Response:
        """Newest first. `data.NAME=VALUE` filters by a top-level field of the event's data."""
        return self._page(NotificationSelection())

    def retrieve(self, request: Request, **_: Any) -> Response:
        for notification in shown([self.get_object()]):
            return Response(notification)
        raise NotFound

    @extend_schema(parameters=[SearchSelection], responses=NotificationSerializer(many=True))
    @action(["GET"], detail=False)
    def search(self, request: Request, **_: Any) -> Response:
        """Search what was sent and its metadata, newest first. It takes the list's filters too."""
        return self._page(SearchSelection())

    def _page(self, selection: NotificationSelection) -> Response:
        given = self.request.query_params
        page = IdPage().run_validation(given)
        asked = {k: v for k, v in given.items() if v and k not in Page._declared_fields}
        found = search(self.tenant.id, **selection.run_validation(asked))
        rows = found.page(page["limit"] + 1, page.get("cursor"))
        following = None
        if len(rows) > page["limit"]:
            rows.pop()
            following = replace_query_param(own_url(self.request), "cursor", str(rows[-1].pk))
        return Response({"results": shown(rows), "next": following})
