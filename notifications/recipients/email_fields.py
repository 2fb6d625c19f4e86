"""Serializer fields for an email's mailboxes and headers."""

import re
from typing import Any

from rest_framework import serializers

from channels_app.email.headers import OWN_HEADERS, format_header
from channels_app.email.mailboxes import parse_mailbox, split_mailbox
from channels_app.errors import BadContent
from notifications.recipients.fields import EmailField

MAX_HEADERS = 50
MAX_HEADER_LENGTH = 10_000
# An address and a separator before the last address, outside quotes.
_SEVERAL_ADDRESSES = re.compile(r'[^"]*(@[^"]*[,;]|>)[^"]*<')
_ADDRESS_FIELD = EmailField()


class MailboxField(serializers.CharField):
    """An email address, alone or with a name: `Ada <ada@example.com>`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, **options)

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        if len(text) > 500 or _SEVERAL_ADDRESSES.match(text):
            raise serializers.ValidationError("Give one address, such as Ada <ada@example.com>.")
        name, address = split_mailbox(text)
        address = _ADDRESS_FIELD.run_validation(address)
        try:
            parse_mailbox(address)
        except BadContent as error:
            raise serializers.ValidationError(str(error)) from None
        return text if name else address


class HeadersField(serializers.DictField):
    """An email's own headers, by name."""

    child = serializers.CharField(max_length=MAX_HEADER_LENGTH)

    def to_internal_value(self, data: Any) -> dict[str, str]:
        if isinstance(data, dict) and len(data) > MAX_HEADERS:
            raise serializers.ValidationError(f"Give at most {MAX_HEADERS} headers.")
        headers: dict[str, str] = super().to_internal_value(data)
        if len({name.lower() for name in headers}) < len(headers):
            raise serializers.ValidationError("Two names differ only in their case.")
        for name, value in headers.items():
            if OWN_HEADERS.fullmatch(name):
                raise serializers.ValidationError(f"{name[:100]} is set by Tidings.")
            if "\n" in value or "\r" in value:
                raise serializers.ValidationError(f"The value of {name[:100]} must be one line.")
            try:
                format_header(name, value)
            except BadContent as error:
                raise serializers.ValidationError(str(error)) from None
        return headers


class SenderMixin(serializers.Serializer[Any]):
    # The field that a class declares as `sender` is named `from`, which is a keyword in Python.
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        return {"from" if name == "sender" else name: field for name, field in fields.items()}
