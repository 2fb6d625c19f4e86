from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from notifications.centre import inbox
from notifications.models.notifications import InboxState
from notifications.recipients.tokens import recipient_or_404
from notifications.sql import inboxes
from tenants.api.fields import UuidField
from tenants.api.lists import MOST_LIMIT, Page, own_url
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

LAST_NUMBER = 2**63 - 1


class InboxSelection(Strict, Page):
    cursor: Any = serializers.IntegerField(min_value=0, max_value=LAST_NUMBER, required=False)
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
    ids = serializers.ListField(child=UuidField(), max_length=MOST_LIMIT, required=False)
    all = serializers.BooleanField(default=False)

    def validate(self, attrs: Any) -> Any:
        if ("ids" in attrs) == attrs["all"]:
            raise serializers.ValidationError('Give either "ids" or "all": true.')
        return attrs


class MarkedSerializer(UnreadCountSerializer):
    changed = serializers.IntegerField()


marks = extend_schema(request=MarkSerializer, responses=MarkedSerializer)


class InboxView(TenantView):
    for_recipient = True
    pagination_class = None

    @extend_schema(parameters=[InboxSelection], responses=InboxSerializer)
    def show(self, request: Request, **_: Any) -> Response:
        """The latest arrivals first."""
        inbox_id = self._inbox_id()
        asked = InboxSelection().run_validation({k: v for k, v in request.GET.items() if v})
        limit, states = asked["limit"], _states(asked)
        category, before = asked.get("category", ""), asked.get("cursor", LAST_NUMBER)
        items = inboxes.newest(inbox_id, states, category, before, limit + 1) if states else []
        following = None
        if len(items) > limit:
            items.pop()
            following = replace_query_param(own_url(request), "cursor", items[-1].arrival)
        page = {"results": [inbox.shown(item) for item in items], "next": following}
        return Response({**page, "unread_count": inbox.unread_count(inbox_id)})

    @extend_schema(responses=UnreadCountSerializer)
    def unread_count(self, request: Request, **_: Any) -> Response:
        return Response({"unread_count": inbox.unread_count(self._inbox_id())})

    @marks
    def mark_read(self, request: Request, **_: Any) -> Response:
        return self._mark("read")

    @marks
    def mark_unread(self, request: Request, **_: Any) -> Response:
        return self._mark("unread")

    @marks
    def archive(self, request: Request, **_: Any) -> Response:
        """What is archived is also read."""
        return self._mark("archive")

    @marks
    def unarchive(self, request: Request, **_: Any) -> Response:
        return self._mark("unarchive")

    def _mark(self, how: str) -> Response:
        inbox_id, body = self._inbox_id(), self.read(MarkSerializer)
        if body["all"]:
            changed = inbox.mark_all(self.tenant.id, inbox_id, how)
        else:
            changed = inbox.mark(self.tenant.id, inbox_id, how, body["ids"])
        return Response({"changed": changed, "unread_count": inbox.unread_count(inbox_id)})

    def _inbox_id(self) -> int:
        return recipient_or_404(self.tenant.id, self.kwargs["id"]).pk


def _states(asked: dict[str, Any]) -> list[InboxState]:
    states = [InboxState.ARCHIVED] if asked["archived"] else [InboxState.UNREAD, InboxState.READ]
    return [state for state in states if asked.get("read") in (None, state != InboxState.UNREAD)]
