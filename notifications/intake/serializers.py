"""The schemas of what producers send."""

import base64
from functools import lru_cache
from typing import Any, TypeVar

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.recipients.fields import EmailField, EntryField, IdField, Listed
from notifications.states import Priority
from notifications.whatsapp.parameters import WhatsAppParametersSerializer
from tenants.api.fields import KeyField, SecondsField
from tenants.api.serializers import Strict

S = TypeVar("S", bound=Strict)
EMAIL_ONLY = ("reply_to", "cc", "bcc", "attachments")


@lru_cache(256)
def reader(schema: type[S], phone_region: str) -> S:
    """A serializer to reuse through `run_validation`: building one costs more than an insert."""
    return schema(context={"phone_region": phone_region, "reused": True})


@extend_schema_field({"type": "string", "enum": Priority.labels})
class PriorityField(serializers.Field):
    def to_internal_value(self, data: Any) -> int:
        if data not in PRIORITY_NAMES:
            raise serializers.ValidationError("Use urgent, normal or bulk.")
        return PRIORITY_NAMES.index(data)

    def to_representation(self, value: int) -> str:
        return PRIORITY_NAMES[value]


PRIORITY_NAMES = [str(label) for label in Priority.labels]


@extend_schema_field({"type": "object", "additionalProperties": True})
class ObjectField(serializers.Field):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError("Expected an object.")
        return data


class MomentField(serializers.DateTimeField):
    """A time with its offset. Without one it could be meant in any zone."""

    def enforce_timezone(self, value: Any) -> Any:
        if value.tzinfo is None:
            raise serializers.ValidationError("Give the offset too, such as Z or +03:00.")
        if not 1970 < value.year < 9000:
            raise serializers.ValidationError("The year is out of range.")
        return super().enforce_timezone(value)


class TextField(serializers.CharField):
    """Text that is kept exactly, up to the size that the setting `limit` names."""

    def __init__(self, limit: str, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, required=False, **options)
        self.limit = limit

    def to_internal_value(self, data: Any) -> str:
        text, most = super().to_internal_value(data), getattr(settings, self.limit)
        if len(text.encode(errors="replace")) > most:
            raise serializers.ValidationError(f"This is larger than the limit of {most:,} bytes.")
        return text


class EventSerializer(Strict):
    type = serializers.CharField(max_length=200)
    source = serializers.CharField(max_length=200, required=False, allow_blank=True)  # type: ignore[assignment]
    data = ObjectField(required=False)  # type: ignore[assignment]
    to = Listed(child=EntryField(), required=False)
    exclude = Listed(child=IdField(), required=False)
    priority = PriorityField(required=False, allow_null=True)
    send_at = MomentField(required=False, allow_null=True)
    ttl = SecondsField(required=False, allow_null=True)
    sensitive = serializers.BooleanField(required=False)


class BatchSerializer(Strict):
    events = Listed("TIDINGS_MAX_BATCH_EVENTS", child=EventSerializer(), allow_empty=False)


class ContentSerializer(Strict):
    subject = TextField("TIDINGS_MAX_RENDERED_BYTES")
    text = TextField("TIDINGS_MAX_RENDERED_BYTES")
    html = TextField("TIDINGS_MAX_RENDERED_BYTES")
    url = TextField("TIDINGS_MAX_RENDERED_BYTES")

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if not any(attrs.get(part, "").strip() for part in ("subject", "text", "html")):
            raise serializers.ValidationError("Give a subject, text or html.")
        return attrs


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


class StepFields(Strict):
    """What a rule's step and a direct send have in common."""

    channel = serializers.ChoiceField([channel.value for channel in Channel])
    template = KeyField(required=False, allow_null=True)
    config = KeyField(required=False, allow_null=True, allow_blank=True)
    app = serializers.CharField(max_length=100, required=False, allow_blank=True)
    whatsapp_template = KeyField(required=False, allow_null=True)


class SendSerializer(StepFields, EventSerializer):
    type = serializers.CharField(max_length=200, default="send")
    content = ContentSerializer(required=False)
    # Kept with the content and not in the step, so that a sensitive send's are erased.
    parameters = WhatsAppParametersSerializer(required=False)
    category = serializers.CharField(max_length=100, required=False, allow_blank=True)
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]
    reply_to = EmailField(required=False)
    cc = serializers.ListField(child=EmailField(), max_length=49, required=False)
    bcc = serializers.ListField(child=EmailField(), max_length=49, required=False)
    attachments = serializers.ListField(
        child=AttachmentSerializer(), max_length=100, required=False
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = attrs["channel"]
        # Whoever asks for a one-time code wants it, whatever else they have turned off.
        if attrs.get("sensitive"):
            attrs.setdefault("required", True)
        if "content" in attrs and attrs.get("template"):
            raise serializers.ValidationError({"content": "Give content or a template, not both."})
        template = attrs.get("template") or attrs.get("whatsapp_template")
        if channel != Channel.WEBHOOK and not ("content" in attrs or template):
            raise serializers.ValidationError({"content": "Give content or a template."})
        if channel not in DESTINATION_CHANNELS and not attrs.get("to"):
            raise serializers.ValidationError({"to": "Say who this is for."})
        if channel != Channel.EMAIL and (given := [name for name in EMAIL_ONLY if attrs.get(name)]):
            raise serializers.ValidationError({given[0]: "Only an email takes this."})
        return attrs


class AcceptedSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()


class AcceptedBatchSerializer(serializers.Serializer[Any]):
    events = AcceptedSerializer(many=True)
