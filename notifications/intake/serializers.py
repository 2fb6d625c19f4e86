"""Serializers for the events and direct sends that producers submit."""

import base64
from contextlib import suppress
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.content.render import parts_of
from notifications.content.serializers import ContentSerializer
from notifications.delivery.whatsapp.parameters import WhatsAppParametersSerializer
from notifications.fields import AwareDateTimeField, ObjectField, PriorityField
from notifications.recipients.fields import (
    BoundedListField,
    EmailField,
    EntryField,
    IdField,
)
from notifications.routing.step_serializers import StepFields
from tenants.addresses import normalise_phone
from tenants.api.fields import SecondsField, reject_liquid
from tenants.api.serializers import Strict

EMAIL_ONLY = ("reply_to", "cc", "bcc", "attachments")


class ExcludeField(IdField):
    """A recipient's id or an address. A phone number with a + is normalised, as it is in `to`."""

    def to_internal_value(self, data: Any) -> str:
        entry: str = super().to_internal_value(data)
        with suppress(serializers.ValidationError):
            return normalise_phone(entry, None) if entry.startswith("+") else entry
        return entry


class EventSerializer(Strict):
    type = serializers.CharField(max_length=200)
    source = serializers.CharField(max_length=200, required=False, allow_blank=True)  # type: ignore[assignment]
    data = ObjectField(required=False)  # type: ignore[assignment]
    to = BoundedListField(child=EntryField(), required=False)
    exclude = BoundedListField(child=ExcludeField(), required=False)
    priority = PriorityField(required=False, allow_null=True)
    send_at = AwareDateTimeField(required=False, allow_null=True)
    ttl = SecondsField(required=False, allow_null=True)
    sensitive = serializers.BooleanField(required=False)
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]


class BatchSerializer(Strict):
    events = BoundedListField(
        "TIDINGS_MAX_BATCH_EVENTS", child=EventSerializer(), allow_empty=False
    )


@extend_schema_field({"type": "string", "format": "byte"})
class Base64Field(serializers.Field):
    def to_internal_value(self, data: Any) -> bytes:
        try:
            return base64.b64decode("".join(data.split()), validate=True)
        except (AttributeError, ValueError):
            raise serializers.ValidationError("This is not base64.") from None


class AttachmentSerializer(Strict):
    filename = serializers.RegexField(r"^[^\x00-\x1f\x7f]+\Z", max_length=255)
    content_type = serializers.RegexField(
        r"(?a)^[\w.+-]+/[\w.+-]+(; ?[ -~]+)?\Z", max_length=255, default="application/octet-stream"
    )
    content = Base64Field()


class SendSerializer(StepFields, EventSerializer):
    type = serializers.CharField(max_length=200, default="send")
    content = ContentSerializer(required=False)
    # Stored with the content, not in the step, so that they are erased after a sensitive send.
    parameters = WhatsAppParametersSerializer(required=False)
    category = serializers.CharField(
        max_length=100, required=False, allow_blank=True, validators=[reject_liquid]
    )
    reply_to = EmailField(required=False)
    cc = serializers.ListField(child=EmailField(), max_length=49, required=False)
    bcc = serializers.ListField(child=EmailField(), max_length=49, required=False)
    attachments = serializers.ListField(
        child=AttachmentSerializer(), max_length=100, required=False
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = attrs["channel"]
        if "content" in attrs and attrs.get("template"):
            raise serializers.ValidationError({"content": "Give content or a template, not both."})
        template = attrs.get("template") or attrs.get("whatsapp_template")
        if channel != Channel.WEBHOOK and not ("content" in attrs or template):
            raise serializers.ValidationError({"content": "Give content or a template."})
        if attrs.get("content", {}).get("data") and "data" not in parts_of(channel):
            message = f"{channel} messages have no data."
            raise serializers.ValidationError({"content": {"data": message}})
        if channel not in DESTINATION_CHANNELS and not attrs.get("to"):
            raise serializers.ValidationError({"to": "Say who this is for."})
        if channel != Channel.EMAIL and (given := [name for name in EMAIL_ONLY if attrs.get(name)]):
            raise serializers.ValidationError({given[0]: "Only an email takes this."})
        return attrs


class AcceptedSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()


class AcceptedBatchSerializer(serializers.Serializer[Any]):
    events = AcceptedSerializer(many=True)
