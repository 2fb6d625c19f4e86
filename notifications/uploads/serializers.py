"""The API's schemas for uploads and their bad rows."""

from typing import Any

import phonenumbers
import webencodings
from django.conf import settings
from rest_framework import serializers

from notifications.fields import AwareDateTimeField, ObjectField
from notifications.models import Upload, UploadRow
from notifications.models.uploads import UploadKind
from notifications.recipients.email_fields import MailboxField, SenderMixin
from notifications.recipients.people import PERSONAL_CHANNELS
from notifications.routing.step_serializers import StepFields
from tenants.api.fields import KeyField, SecondsField
from tenants.api.problems import too_large_error
from tenants.api.schema import FieldErrorSerializer
from tenants.api.serializers import Strict

_SEND_OPTIONS = ("parameters", "category", "from", "reply_to", "send_at", "ttl")
SEND_ONLY_FIELDS = (*StepFields._declared_fields, *_SEND_OPTIONS)


def _option(help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=100, required=False, help_text=help_text)


class NewUploadSerializer(SenderMixin, StepFields):
    file = serializers.FileField(max_length=255, help_text="CSV, gzipped CSV or xlsx.")
    kind = serializers.ChoiceField(UploadKind.choices)
    topic = KeyField(required=False, help_text="An import adds everyone to this topic.")

    channel = serializers.ChoiceField(PERSONAL_CHANNELS, required=False)
    parameters = serializers.JSONField(
        binary=True, required=False, help_text="Those of the WhatsApp template, as JSON."
    )
    category = _option("The category that recipients may have opted out of.")
    sender = MailboxField(required=False)
    reply_to = MailboxField(required=False)
    send_at = AwareDateTimeField(required=False)
    ttl = SecondsField(required=False)

    encoding = _option("For a CSV file that is not Unicode, such as windows-1252 or windows-1256.")
    sheet = _option("For a workbook in which several sheets list people.")
    hidden_rows = serializers.ChoiceField(
        ["skip", "include"],
        required=False,
        help_text="For a sheet in which rows are hidden or filtered out.",
    )
    id_column = _option("The column of recipients' ids, if it is not called id.")
    email_column = _option("The column of email addresses, if it is not clear.")
    phone_column = _option("The column of phone numbers, if it is not clear.")
    phone_region = _option("The country of national numbers, such as SA. The tenant's by default.")
    phone_format = serializers.ChoiceField(
        ["international", "national"],
        required=False,
        help_text="Whether numbers that have no + or leading 0 begin with their country code.",
    )

    def validate_file(self, file: Any) -> Any:
        if file.size > settings.TIDINGS_MAX_REQUEST_BYTES:
            raise too_large_error("The file", settings.TIDINGS_MAX_REQUEST_BYTES)
        return file

    def validate_encoding(self, name: str) -> str:
        if not (encoding := webencodings.lookup(name)):
            raise serializers.ValidationError("Give an encoding such as utf-8 or windows-1252.")
        return str(encoding.name)

    def validate_phone_region(self, region: str) -> str:
        if region.upper() not in phonenumbers.SUPPORTED_REGIONS:
            raise serializers.ValidationError("Give a country code such as SA or US.")
        return region.upper()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        is_send = attrs["kind"] == UploadKind.SEND
        for name in ("topic",) if is_send else SEND_ONLY_FIELDS:
            if attrs.get(name):
                other = "an import" if is_send else "a send"
                raise serializers.ValidationError({name: f"Only {other} takes this."})
        if is_send and "channel" not in attrs:
            raise serializers.ValidationError({"channel": "A send needs a channel."})
        if is_send and not (attrs.get("template") or attrs.get("whatsapp_template")):
            raise serializers.ValidationError({"template": "A send needs a template."})
        return attrs


class StartUploadSerializer(Strict):
    skip_bad_rows = serializers.BooleanField(default=False)


class UploadColumnSerializer(serializers.Serializer[Any]):
    header = serializers.CharField()
    read_as = serializers.CharField()


class UploadOptionsField(ObjectField):
    def to_representation(self, value: Any) -> Any:
        return value


class UploadSerializer(serializers.ModelSerializer[Upload]):
    options = UploadOptionsField()
    columns = UploadColumnSerializer(many=True)

    class Meta:
        model = Upload
        fields = (
            "id", "kind", "filename", "options", "status", "detail", "columns",
            "rows", "bad", "processed", "created", "updated", "cancelled", "created_at", "ended_at",
        )  # fmt: skip


class BadRowSerializer(serializers.ModelSerializer[UploadRow]):
    row = serializers.IntegerField(source="number", help_text="As the spreadsheet shows it.")
    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]

    class Meta:
        model = UploadRow
        fields = ("row", "errors")
