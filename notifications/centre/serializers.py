from collections.abc import Sequence
from typing import Any
from uuid import UUID

from rest_framework import serializers

from channels_app.models.configs import CHANNELS
from notifications.centre import sql
from notifications.centre.metadata import MOST_FIELDS, About, describe
from notifications.centre.query import LONGEST_QUERY
from notifications.intake.serializers import MomentField
from notifications.models import Notification
from notifications.states import Status
from tenants.api.serializers import Strict

DATA = "data."


class NotificationDeliverySerializer(serializers.Serializer[Any]):
    id = serializers.SerializerMethodField(help_text="Null while it waits to join a digest.")
    channel = serializers.ChoiceField(CHANNELS)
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


def shown(notifications: Sequence[Notification]) -> Any:
    by_id = {sql.spelled_id(row.pk): row for row in notifications}
    found = [_joined(by_id[about.rows[0].id], about) for about in describe(list(by_id))]
    return NotificationSerializer(found[::-1], many=True).data


def _joined(notification: Notification, about: About) -> dict[str, Any]:
    return {
        **vars(notification),
        "type": about.rows[0].type,
        "source": about.rows[0].source,
        "title": about.title,
        "metadata": about.metadata(),
        "deliveries": [row for row in about.rows if row.channel],
    }


class NotificationSelection(Strict):
    recipient = serializers.CharField(required=False)
    channel = serializers.ChoiceField(CHANNELS, required=False)
    status = serializers.ChoiceField(Status.choices, required=False, help_text="Of a delivery.")
    source = serializers.CharField(required=False)  # type: ignore[assignment]
    type = serializers.CharField(required=False)
    category = serializers.CharField(required=False)
    template = serializers.CharField(required=False)
    address = serializers.CharField(required=False)
    since = MomentField(required=False)
    until = MomentField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        fields = {name: value for name, value in data.items() if name.startswith(DATA)}
        if len(fields) > MOST_FIELDS:
            raise serializers.ValidationError({"data": [f"The limit is {MOST_FIELDS} fields."]})
        named = {name: value for name, value in data.items() if name not in fields}
        return super().to_internal_value(named) | fields


class SearchSelection(NotificationSelection):
    q = serializers.CharField(
        source="query", max_length=LONGEST_QUERY, help_text='Words and "phrases"; all must match.'
    )
