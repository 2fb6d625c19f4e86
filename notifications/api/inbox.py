"""A recipient's inbox: list its items, and mark them as read or archived."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.api.recipients import recipient_or_404
from notifications.inbox import items
from notifications.models.notifications import InboxState
from notifications.sql import inboxes
from tenants.api.fields import UuidField
from tenants.api.lists import MAX_PAGE_SIZE, PageParameters, split_page
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

MAX_CURSOR = 2**63 - 1


class InboxFilters(Strict, PageParameters):
    cursor: Any = serializers.IntegerField(min_value=0, max_value=MAX_CURSOR, required=False)
    read = serializers.BooleanField(required=False)
    archived = serializers.BooleanField(default=False)
    category = serializers.CharField(max_length=100, required=False)


class InboxItemSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    event = serializers.UUIDField()
    type = serializers.CharField()
    source: Any = serializers.CharField()
    category = serializers.CharField()
    subject = serializers.CharField()
    text = serializers.CharField()
    url = serializers.CharField()
    read = serializers.BooleanField()
    read_at = serializers.DateTimeField(allow_null=True)
    archived = serializers.BooleanField()
    created_at = serializers.DateTimeField(help_text="When it reached the inbox.")


class UnreadCountSerializer(serializers.Serializer[Any]):
    unread_count = serializers.IntegerField()


class InboxSerializer(UnreadCountSerializer):
    results = InboxItemSerializer(many=True)
    next = serializers.URLField(allow_null=True)


class MarkSerializer(Strict):
    ids = serializers.ListField(child=UuidField(), max_length=MAX_PAGE_SIZE, required=False)
    all = serializers.BooleanField(default=False)

    def validate(self, attrs: Any) -> Any:
        if ("ids" in attrs) == attrs["all"]:
            raise serializers.ValidationError('Give either "ids" or "all": true.')
        return attrs


class MarkedSerializer(UnreadCountSerializer):
    changed = serializers.IntegerField()


mark_schema = extend_schema(request=MarkSerializer, responses=MarkedSerializer)


class InboxView(TenantView):
    """A recipient's inbox. Every response has the number of unread items."""

    for_recipient = True
    pagination_class = None

    @extend_schema(parameters=[InboxFilters], responses=InboxSerializer)
    def show(self, request: Request, **_: Any) -> Response:
        """List the items in the inbox, newest first."""
        inbox_id = self._inbox_id()
        filters = InboxFilters().run_validation({k: v for k, v in request.GET.items() if v})
        limit, states = filters["limit"], _matching_states(filters)
        category, before = filters.get("category", ""), filters.get("cursor", MAX_CURSOR)
        rows = inboxes.newest_items(inbox_id, states, category, before, limit + 1) if states else []
        rows, next_url = split_page(request, rows, limit, "arrival")
        page = {"results": [items.serialize_item(row) for row in rows], "next": next_url}
        return Response({**page, "unread_count": items.unread_count(inbox_id)})

    @extend_schema(responses=UnreadCountSerializer)
    def unread_count(self, request: Request, **_: Any) -> Response:
        return Response({"unread_count": items.unread_count(self._inbox_id())})

    @mark_schema
    def mark_read(self, request: Request, **_: Any) -> Response:
        return self._mark("read")

    @mark_schema
    def mark_unread(self, request: Request, **_: Any) -> Response:
        return self._mark("unread")

    @mark_schema
    def archive(self, request: Request, **_: Any) -> Response:
        """Archive items. This also marks them as read."""
        return self._mark("archive")

    @mark_schema
    def unarchive(self, request: Request, **_: Any) -> Response:
        return self._mark("unarchive")

    def _mark(self, action: str) -> Response:
        inbox_id, body = self._inbox_id(), self.validate_body(MarkSerializer)
        if body["all"]:
            changed = items.mark_all(self.tenant.id, inbox_id, action)
        else:
            changed = items.mark(self.tenant.id, inbox_id, action, body["ids"])
        return Response({"changed": changed, "unread_count": items.unread_count(inbox_id)})

    def _inbox_id(self) -> int:
        return recipient_or_404(self.tenant.id, self.kwargs["id"]).pk


def _matching_states(filters: dict[str, Any]) -> list[InboxState]:
    states = [InboxState.ARCHIVED] if filters["archived"] else [InboxState.UNREAD, InboxState.READ]
    return [state for state in states if filters.get("read") in (None, state != InboxState.UNREAD)]


@never_cache
@require_safe
def sockjs_info(request: HttpRequest) -> HttpResponse:
    response = JsonResponse({"websocket": True, "cookie_needed": False, "origins": ["*:*"]})
    # SockJS sends credentials, so "*" is not allowed. Any origin is safe: the body is public.
    if origin := request.headers.get("Origin"):
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Allow-Credentials"] = "true"
    return response
