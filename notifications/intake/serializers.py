"""Serializers for the events and direct sends that producers submit."""

from contextlib import suppress
from typing import Any

from rest_framework import serializers

from channels_app.messages import DESTINATION_CHANNELS, Channel
from notifications.content.render import parts_of
from notifications.content.serializers import ContentSerializer
from notifications.delivery.whatsapp.parameters import WhatsAppParametersSerializer
from notifications.fields import AwareDateTimeField, ObjectField, PriorityField
from notifications.intake.files import AttachmentsField, MimeField, send_fields
from notifications.recipients.email_fields import HeadersField, MailboxField, SenderMixin
from notifications.recipients.fields import (
    BoundedListField,
    EntryField,
    IdField,
)
from notifications.routing.step_serializers import EMAIL_FIELDS, StepFields, reject_unless_email
from tenants.addresses import normalise_phone
from tenants.api.fields import SecondsField, reject_liquid
from tenants.api.serializers import Strict

EMAIL_ONLY = (*EMAIL_FIELDS, "cc", "bcc")
# The fields that a whole email can set with X-Tidings-… headers.
MIME_OPTIONS = ("category", "sensitive")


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
    attachments = AttachmentsField(required=False)


class BatchSerializer(Strict):
    events = BoundedListField(
        "TIDINGS_MAX_BATCH_EVENTS", child=EventSerializer(), allow_empty=False
    )


class SendSerializer(SenderMixin, StepFields, EventSerializer):
    type = serializers.CharField(max_length=200, default="send")
    content = ContentSerializer(required=False)
    # Stored with the content, not in the step, so that they are erased after a sensitive send.
    parameters = WhatsAppParametersSerializer(required=False)
    category = serializers.CharField(
        max_length=100, required=False, allow_blank=True, validators=[reject_liquid]
    )
    sender = MailboxField(
        required=False, help_text="Its domain must be in a config's from_domains."
    )
    reply_to = MailboxField(required=False)
    cc = serializers.ListField(child=MailboxField(), max_length=49, required=False)
    bcc = serializers.ListField(child=MailboxField(), max_length=49, required=False)
    headers = HeadersField(required=False, help_text="Such as In-Reply-To, References or X-Order.")
    mime = MimeField(
        required=False,
        help_text="A whole email, in base64. Each entry of `to` gets a copy, as it is written.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = attrs["channel"]
        reject_unless_email(attrs, (*EMAIL_ONLY, "mime"))
        if "mime" in attrs:
            attrs = self._expand_mime(attrs)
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
        return attrs

    def _expand_mime(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Adds the fields that the email implies. The send's own fields override its headers."""
        if given := [name for name in ("content", "template", *EMAIL_ONLY) if attrs.get(name)]:
            raise serializers.ValidationError(
                {given[0]: "With mime, put this in the email itself."}
            )
        options = {}
        for name, value in attrs["mime"].options.items():
            try:
                if name not in MIME_OPTIONS:
                    raise serializers.ValidationError("Unknown header.")
                options[name] = self.fields[name].run_validation(value)
            except serializers.ValidationError as error:
                header = f"X-Tidings-{name.title()[:100]}"
                raise serializers.ValidationError({"mime": {header: error.detail}}) from None
        return options | attrs | send_fields(attrs["mime"])


class AcceptedSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()


class AcceptedBatchSerializer(serializers.Serializer[Any]):
    events = AcceptedSerializer(many=True)
