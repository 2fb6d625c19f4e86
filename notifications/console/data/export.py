"""All that is stored about one recipient, as one document."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from notifications.console.data.purge import batches, deliveries_of
from notifications.console.data.traces import Traces
from notifications.delivery.serializers import DeliveryDetailSerializer
from notifications.models import Attachment, Delivery, Device, Event, Notification, Subscription
from notifications.recipients.serializers import (
    DeviceSerializer,
    RecipientSerializer,
    SuppressionSerializer,
)

NOTIFICATION = ("id", "event", "rule", "category", "created_at", "inbox_state", "read_at")


def export(traces: Traces, context: dict[str, Any]) -> dict[str, Any]:
    recipient, notifications = traces.recipient, traces.notifications()
    topics = Subscription.objects.filter(recipient=recipient.pk).order_by("topic__key")
    devices = Device.objects.filter(recipient=recipient.pk).order_by("pk")
    return {
        "recipient": RecipientSerializer(recipient).data if recipient.pk else None,
        "preferences": recipient.preferences,
        "address_preferences": list(traces.address_preferences().values("address", "preferences")),
        "devices": DeviceSerializer(devices, many=True).data,
        "topics": list(topics.values_list("topic__key", flat=True)),
        "suppressions": SuppressionSerializer(traces.suppressions(), many=True).data,
        "notifications": [row for some in batches(notifications) for row in _notifications(some)],
        "deliveries": [
            row for some in batches(notifications) for row in _deliveries(some, context)
        ],
        "events": list(_events(traces, traces.events(notifications))),
        "upload_rows": [
            {"upload": row.upload_id, "number": row.number, "value": row.value}
            for row in traces.upload_rows()
        ],
    }


def _notifications(some: list[tuple[UUID, UUID]]) -> QuerySet[Any, Any]:
    rows = Notification.objects.filter(pk__in=[pk for pk, _ in some])
    return rows.order_by("pk").values(*NOTIFICATION)


def _deliveries(some: list[tuple[UUID, UUID]], context: dict[str, Any]) -> Any:
    found = deliveries_of([pk for pk, _ in some])
    rows = Delivery.objects.filter(pk__in=[row[0] for row in found]).order_by("pk")
    rows = rows.prefetch_related("attempts", "receipts", "event")
    return DeliveryDetailSerializer(rows, many=True, context=context).data


def _events(traces: Traces, ids: list[UUID]) -> Iterator[dict[str, Any]]:
    event: Any
    for some in batches(ids):
        with_others, files = traces.with_others(some), _filenames(some)
        for event in Event.objects.filter(pk__in=some).order_by("pk").iterator(20):
            listed = event.options.get("to", ())
            shared = event.pk in with_others or not all(map(traces.is_named_by, listed))
            # A shared event's data may be about the others.
            withheld = shared or event.sensitive or event.erased
            yield {
                **{name: getattr(event, name) for name in ("id", "type", "source", "created_at")},
                "shared": shared,
                "to": list(filter(traces.is_named_by, listed)),
                "data": None if withheld else msgspec.Raw(event.data),
                "attachments": [] if withheld else files.get(event.pk, []),
            }


def _filenames(event_ids: list[UUID]) -> dict[UUID, list[str]]:
    found: dict[UUID, list[str]] = {}
    files = Attachment.objects.filter(event__in=event_ids).order_by("pk")
    for event_id, name in files.values_list("event", "filename"):
        found.setdefault(event_id, []).append(name)
    return found
