"""Exports everything that is stored about one person, as one document."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet

from notifications.delivery.serializers import DeliveryDetailSerializer
from notifications.models import Attachment, Delivery, Device, Event, Notification, Subscription
from notifications.privacy.data_subject import DataSubject
from notifications.privacy.purge import batches, deliveries_of
from notifications.recipients import serializers

NOTIFICATION_FIELDS = ("id", "event", "rule", "category", "created_at", "inbox_state", "read_at")
SKIPPED_FIELDS = ("event", "rule", "recipient", "email", "phone", "reason")


def export_recipient(subject: DataSubject, context: dict[str, Any]) -> dict[str, Any]:
    recipient, notifications = subject.recipient, subject.notifications()
    id_batches = list(batches(sorted(pk for pk, _ in notifications)))
    topics = Subscription.objects.filter(recipient=recipient.pk).order_by("topic__key")
    devices = Device.objects.filter(recipient=recipient.pk).order_by("pk")
    return {
        "recipient": serializers.RecipientSerializer(recipient).data if recipient.pk else None,
        "earlier_addresses": subject.earlier_addresses,
        "preferences": recipient.preferences,
        "address_preferences": list(subject.address_preferences().values("address", "preferences")),
        "devices": serializers.DeviceSerializer(devices, many=True).data,
        "whatsapp_user_ids": [each.user_id for each in subject.whatsapp_contacts()],
        "topics": list(topics.values_list("topic__key", flat=True)),
        "suppressions": serializers.SuppressionSerializer(subject.suppressions(), many=True).data,
        "notifications": [row for ids in id_batches for row in _notifications(ids)],
        "deliveries": [row for ids in id_batches for row in _deliveries(ids, context)],
        "events": list(_events(subject, subject.events(notifications))),
        "skipped": list(subject.skipped().order_by("pk").values(*SKIPPED_FIELDS)),
        "upload_rows": [
            {
                "upload": row.upload_id,
                "number": row.number,
                "value": row.value,
                "errors": row.errors,
            }
            for row in subject.upload_rows()
        ],
        "other_recipients": subject.other_recipients(),
    }


def _notifications(ids: list[UUID]) -> QuerySet[Any, Any]:
    return Notification.objects.filter(pk__in=ids).order_by("pk").values(*NOTIFICATION_FIELDS)


def _deliveries(ids: list[UUID], context: dict[str, Any]) -> Any:
    rows = Delivery.objects.filter(pk__in=[pk for pk, *_ in deliveries_of(ids)]).order_by("pk")
    rows = rows.prefetch_related("attempts", "receipts", "event")
    return DeliveryDetailSerializer(rows, many=True, context=context).data


def _events(subject: DataSubject, ids: list[UUID]) -> Iterator[dict[str, Any]]:
    event: Any
    for batch in batches(ids):
        with_others, files = subject.shared_events(batch), _filenames(batch)
        for event in Event.objects.filter(pk__in=batch).order_by("pk").iterator(20):
            listed = event.options.get("to", ())
            shared = event.pk in with_others or not all(map(subject.is_named_by, listed))
            # A shared event's data may be about its other recipients.
            withheld = shared or event.sensitive or event.erased
            yield {
                **{name: getattr(event, name) for name in ("id", "type", "source", "created_at")},
                "shared": shared,
                "to": list(filter(subject.is_named_by, listed)),
                "data": None if withheld else msgspec.Raw(event.data),
                "attachments": [] if withheld else files.get(event.pk, []),
            }


def _filenames(event_ids: list[UUID]) -> dict[UUID, list[str]]:
    found: dict[UUID, list[str]] = {}
    files = Attachment.objects.filter(event__in=event_ids).order_by("pk")
    for event_id, name in files.values_list("event", "filename"):
        found.setdefault(event_id, []).append(name)
    return found
