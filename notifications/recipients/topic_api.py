from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.models import Recipient, Subscription, Topic
from notifications.recipients import topics
from notifications.recipients.fields import EntryField, Listed
from notifications.recipients.people import inline_rows
from notifications.recipients.serializers import RecipientSerializer
from notifications.sql import dialect, people
from tenants.api.fields import KeyField
from tenants.api.serializers import Configuration, Strict
from tenants.api.views import ReadView


class TopicSerializer(Configuration):
    key = KeyField()
    size = serializers.SerializerMethodField()

    class Meta:
        model = Topic
        fields = ("key", "size", "created_at")

    def get_size(self, topic: Topic) -> int:
        return getattr(topic, "size", None) or 0


class SubscriberField(EntryField):
    def to_internal_value(self, data: Any) -> Any:
        entry = super().to_internal_value(data)
        if isinstance(entry, dict) and "id" not in entry:
            raise serializers.ValidationError("A topic's recipients need ids.")
        return entry


class SubscribersSerializer(Strict):
    recipients = Listed(child=SubscriberField())


class TopicChangeSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField(required=False)
    removed = serializers.IntegerField(required=False)


def _keys(entries: list[Any]) -> list[str]:
    return [entry if isinstance(entry, str) else entry["id"] for entry in entries]


class TopicsView(mixins.DestroyModelMixin, ReadView):
    queryset = Topic.objects.all()
    serializer_class = TopicSerializer
    lookup_field = "key"
    lookup_value_regex = "[^/]+"

    def get_queryset(self) -> QuerySet[Topic]:
        if self.action not in ("list", "retrieve"):
            return super().get_queryset()
        sizes = (
            Subscription.objects.filter(topic=OuterRef("pk")).values("topic").annotate(n=Count("*"))
        )
        return super().get_queryset().annotate(size=Subquery(sizes.values("n")))

    @extend_schema(responses=RecipientSerializer(many=True))
    @action(["GET"], detail=True)
    def recipients(self, request: Request, **_: Any) -> Response:
        page = self.paginate_queryset(
            Recipient.objects.filter(subscriptions__topic=self.get_object())
        )
        return self.get_paginated_response(RecipientSerializer(page, many=True).data)

    @extend_schema(request=SubscribersSerializer, responses=TopicChangeSerializer)
    @recipients.mapping.post
    def subscribe(self, request: Request, slug: str, key: str) -> Response:
        """Add recipients, and create the topic if it is new. Inline recipients are created too."""
        key = KeyField().run_validation(key)
        entries = self.read(SubscribersSerializer)["recipients"]
        keys = _keys(entries)
        with dialect.writing():
            people.create_or_fill(
                inline_rows(((self.tenant.id, e) for e in entries), timezone.now())
            )
            known = {row.key for row in people.recipients({(self.tenant.id, k) for k in keys})}
            if unknown := {
                n: f"There is no recipient {k}." for n, k in enumerate(keys) if k not in known
            }:
                raise serializers.ValidationError({"recipients": unknown})
            return Response({"added": topics.subscribe(self.tenant.id, key, keys)})

    @extend_schema(request=SubscribersSerializer, responses={200: TopicChangeSerializer})
    @recipients.mapping.delete
    def unsubscribe(self, request: Request, **_: Any) -> Response:
        """Take out the recipients that the body's `recipients` lists."""
        topic, keys = self.get_object(), _keys(self.read(SubscribersSerializer)["recipients"])
        return Response({"removed": topics.unsubscribe(topic, keys)})
