"""Serializers for notifications in the API, and for the filters that list and search them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from msgspec.structs import asdict
from rest_framework import serializers

from channels_app.models.configs import CHANNEL_CHOICES
from notifications.fields import AwareDateTimeField
from notifications.models import Notification
from notifications.search import sql
from notifications.search.metadata import MAX_FIELDS, Metadata, read_metadata
from notifications.search.query import MAX_QUERY_LENGTH
from notifications.states import Status
from tenants.api.serializers import Strict

DATA_PREFIX = "data."


class NotificationDeliverySerializer(serializers.Serializer[Any]):
    id = serializers.SerializerMethodField(help_text="Null while it waits to join a digest.")
    channel = serializers.ChoiceField(CHANNEL_CHOICES)
    address = serializers.CharField()
    status = serializers.ChoiceField(Status.choices)
    reason = serializers.CharField()

    def get_id(self, row: sql.Row) -> UUID | None:
        return UUID(row.delivery_id) if row.delivery_id else None


class NotificationMetadataSerializer(serializers.Serializer[Any]):
    addresses = serializers.ListField(child=serializers.CharField())
    title = serializers.CharField()
    templates = serializers.ListField(child=serializers.CharField())
    source = serializers.CharField()  # type: ignore[assignment]
    data = serializers.DictField(help_text="The event's top-level scalars.")  # type: ignore[assignment]


class NotificationSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    event = serializers.UUIDField(source="event_id")
    type = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    rule = serializers.CharField()
    recipient = serializers.CharField(allow_null=True)
    category = serializers.CharField()
    title = serializers.CharField()
    metadata = NotificationMetadataSerializer()
    deliveries = NotificationDeliverySerializer(many=True)
    read_at = serializers.DateTimeField(allow_null=True)
    created_at = serializers.DateTimeField()


def serialize_notifications(notifications: Sequence[Notification]) -> Any:
    by_id = {sql.format_id(row.pk): row for row in notifications}
    found = [_merge(by_id[each.rows[0].id], each) for each in read_metadata(list(by_id))]
    return NotificationSerializer(found[::-1], many=True).data


def _merge(notification: Notification, metadata: Metadata) -> dict[str, Any]:
    source = metadata.rows[0].source
    return {
        **vars(notification),
        "type": metadata.rows[0].type,
        "source": source,
        "title": metadata.title,
        "metadata": asdict(metadata) | {"source": source, "data": metadata.data.fields},
        "deliveries": [row for row in metadata.rows if row.channel],
    }


class NotificationFilters(Strict):
    recipient = serializers.CharField(required=False)
    channel = serializers.ChoiceField(CHANNEL_CHOICES, required=False)
    status = serializers.ChoiceField(Status.choices, required=False, help_text="Of a delivery.")
    source = serializers.CharField(required=False)  # type: ignore[assignment]
    type = serializers.CharField(required=False)
    category = serializers.CharField(required=False)
    template = serializers.CharField(required=False)
    address = serializers.CharField(required=False)
    since = AwareDateTimeField(required=False)
    until = AwareDateTimeField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        fields = {name: value for name, value in data.items() if name.startswith(DATA_PREFIX)}
        if len(fields) > MAX_FIELDS:
            raise serializers.ValidationError({"data": [f"The limit is {MAX_FIELDS} fields."]})
        declared = {name: value for name, value in data.items() if name not in fields}
        return super().to_internal_value(declared) | fields


class SearchFilters(NotificationFilters):
    q = serializers.CharField(
        source="query",
        max_length=MAX_QUERY_LENGTH,
        help_text='Words and "phrases"; all must match.',
    )
