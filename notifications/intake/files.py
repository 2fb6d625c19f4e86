"""Serializer fields for the files that a request carries: attachments, or a whole email."""

import base64
import re
from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.email import raw
from channels_app.errors import BadContent
from tenants.api.serializers import Strict

MAX_ATTACHMENTS = 100


@extend_schema_field({"type": "string", "format": "byte"})
class Base64Field(serializers.Field):
    def to_internal_value(self, data: Any) -> Any:
        # The SMTP entrance has the bytes already.
        if isinstance(data, bytes):
            return data
        try:
            return base64.b64decode("".join(data.split()), validate=True)
        except (AttributeError, ValueError):
            raise serializers.ValidationError("This is not base64.") from None


class ContentIdField(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        message = 'Give the id as it follows "cid:" in the HTML: ASCII, with no spaces or quotes.'
        options |= {"max_length": 255, "error_messages": {"invalid": message}}
        super().__init__(r"^[!#-&*-;=?-~]+$", **options)

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).removeprefix("cid:").strip("<>")


class AttachmentSerializer(Strict):
    filename = serializers.RegexField(r"^[^\x00-\x1f\x7f]+\Z", max_length=255)
    content_type = serializers.RegexField(
        re.compile(r"^[\w.+-]+/[\w.+-]+(; ?[ -~]+)?\Z", re.ASCII),
        max_length=255,
        default="application/octet-stream",
    )
    content = Base64Field()
    content_id = ContentIdField(
        required=False, help_text='Makes it an inline image, which the HTML shows by src="cid:…".'
    )


class AttachmentsField(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(child=AttachmentSerializer(), max_length=MAX_ATTACHMENTS, **options)

    def to_internal_value(self, data: Any) -> Any:
        files = super().to_internal_value(data)
        ids = [file["content_id"] for file in files if "content_id" in file]
        if len(set(ids)) < len(ids):
            raise serializers.ValidationError("Two files have the same content_id.")
        return files


@extend_schema_field({"type": "string", "format": "byte"})
class MimeField(Base64Field):
    def to_internal_value(self, data: Any) -> raw.CleanEmail:
        try:
            return raw.clean(super().to_internal_value(data))
        except BadContent as error:
            raise serializers.ValidationError(str(error)) from None


def send_fields(email: raw.CleanEmail) -> dict[str, Any]:
    """The fields of a send that carries this email. Its content is only shown and searched."""
    limit = settings.TIDINGS_MAX_RENDERED_BYTES
    content = {"subject": email.subject, "text": email.text[:limit], "html": email.html[:limit]}
    file = {"filename": "message.eml", "content_type": "message/rfc822", "content": email.content}
    return {
        "content": {name: text for name, text in content.items() if text},
        "attachments": [file],
        "raw_email": {"special_type": email.special_type},
        **({"from": email.sender} if email.sender else {}),
    }
