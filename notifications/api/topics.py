"""Topics and their recipients."""

from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.models import Recipient, Subscription, Topic
from notifications.recipients import topics
from notifications.recipients.people import inline_rows
from notifications.recipients.serializers import RecipientSerializer
from notifications.recipients.topics import SubscribersSerializer
from notifications.sql import dialect, people
from tenants import writes
from tenants.api.fields import KeyField
from tenants.api.views import ReadView


class TopicChangeSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField(required=False)
    removed = serializers.IntegerField(required=False)


def _recipient_keys(entries: list[Any]) -> list[str]:
    return [entry if isinstance(entry, str) else entry["id"] for entry in entries]


class TopicsView(ReadView):
    queryset = Topic.objects.all()
    serializer_class = topics.TopicSerializer
    lookup_field = "key"
    lookup_value_regex = "[^/]+"

    def get_queryset(self) -> QuerySet[Topic]:
        if self.action not in ("list", "retrieve"):
            return super().get_queryset()
        subscriptions = Subscription.objects.filter(topic=OuterRef("pk"))
        size = subscriptions.values("topic").annotate(n=Count("*")).values("n")
        return super().get_queryset().annotate(size=Subquery(size))

    def destroy(self, request: Request, **_: Any) -> Response:
        """Delete the topic, unless an event or an import is still using it. Its recipients stay."""
        writes.remove(self.get_serializer(self.get_object()), self.author)
        return Response(status=204)

    @extend_schema(responses=RecipientSerializer(many=True))
    @action(["GET"], detail=True)
    def recipients(self, request: Request, **_: Any) -> Response:
        subscribers = Recipient.objects.filter(subscriptions__topic=self.get_object())
        page = self.paginate_queryset(subscribers)
        return self.get_paginated_response(RecipientSerializer(page, many=True).data)

    @extend_schema(request=SubscribersSerializer, responses=TopicChangeSerializer)
    @recipients.mapping.post
    def subscribe(self, request: Request, slug: str, key: str) -> Response:
        """Add recipients, and create the topic if it is new. Inline recipients are created too."""
        key = KeyField().run_validation(key)
        entries = self.validate_body(SubscribersSerializer)["recipients"]
        keys = _recipient_keys(entries)
        with dialect.write_transaction():
            rows = inline_rows(((self.tenant.id, entry) for entry in entries), timezone.now())
            people.create_or_fill(rows)
            known = {row.key for row in people.recipients({(self.tenant.id, k) for k in keys})}
            if unknown := [(index, k) for index, k in enumerate(keys) if k not in known]:
                errors = {index: f"There is no recipient {k}." for index, k in unknown}
                raise serializers.ValidationError({"recipients": errors})
            return Response({"added": topics.subscribe(self.tenant.id, key, keys)})

    @extend_schema(request=SubscribersSerializer, responses={200: TopicChangeSerializer})
    @recipients.mapping.delete
    def unsubscribe(self, request: Request, **_: Any) -> Response:
        """Remove from the topic the recipients that the body lists in `recipients`."""
        topic = self.get_object()
        keys = _recipient_keys(self.validate_body(SubscribersSerializer)["recipients"])
        return Response({"removed": topics.unsubscribe(topic, keys)})
