"""Serializer fields for addresses, recipient ids and the entries of `to`."""

import re
from functools import cached_property
from typing import Any

from django.conf import settings
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.messages import Channel
from tenants import jsontext
from tenants.access import MEMBER_PREFIX
from tenants.addresses import normalise_phone
from tenants.api.fields import KeyField, LocaleField, TimezoneField
from tenants.api.serializers import NestedObjectField, Strict

MAX_DATA_BYTES = 64 * 1024
_ID = re.compile(r"[^/\x00-\x1f\x7f]{1,200}")


class EmailField(serializers.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, **options)

    def to_internal_value(self, data: Any) -> str:
        local, at, domain = super().to_internal_value(data).rpartition("@")
        return local + at + domain.lower() if at else domain


class PhoneField(serializers.CharField):
    """Normalises a phone number to E.164. A local one is in the context's `phone_region`."""

    def to_internal_value(self, data: Any) -> str:
        return normalise_phone(super().to_internal_value(data), self.context.get("phone_region"))


class QueryPhoneField(PhoneField):
    """A phone number in a URL's query, where a + that is not encoded arrives as a space."""

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(re.sub(r"^ (?=[1-9])", "+", data))


def parse_address(channel: str, value: str, region: str | None) -> str:
    if channel in (Channel.SMS, Channel.WHATSAPP):
        return normalise_phone(value, region)
    if channel == Channel.EMAIL:
        return EmailField().run_validation(value)
    if not 0 < len(value.encode()) <= 2000:
        raise serializers.ValidationError("An address is 1 to 2,000 bytes long.")
    return value


@extend_schema_field(str)
class IdField(serializers.Field):
    @staticmethod
    def parse(data: Any) -> str:
        is_text_or_int = isinstance(data, str | int) and not isinstance(data, bool)
        if not (is_text_or_int and _ID.fullmatch(key := str(data).strip())):
            raise serializers.ValidationError(
                "A recipient's id is 1 to 200 characters, with no slash or control character."
            )
        return key

    def to_internal_value(self, data: Any) -> str:
        return self.parse(data)

    def to_representation(self, value: str) -> str:
        return value


def reject_member_id(key: str) -> None:
    if key.startswith(MEMBER_PREFIX):
        raise serializers.ValidationError(f"Ids that begin with {MEMBER_PREFIX} are for members.")


@extend_schema_field({"type": "string", "pattern": "^[0-9]{1,2}:[0-9]{2}$", "example": "22:00"})
class TimeOfDayField(serializers.TimeField):
    def to_internal_value(self, value: Any) -> Any:
        return super().to_internal_value(value).strftime("%H:%M")


class QuietHoursSerializer(Strict):
    start = TimeOfDayField(input_formats=["%H:%M", "%H:%M:00"])
    end = TimeOfDayField(input_formats=["%H:%M", "%H:%M:00"])

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if attrs["start"] == attrs["end"]:
            raise serializers.ValidationError("The start and the end must be different times.")
        return attrs


class PersonFields(Strict):
    """The fields of a recipient, stored or inline. Null is the same as blank."""

    email = EmailField(required=False, allow_blank=True, allow_null=True)
    phone = PhoneField(required=False, allow_blank=True, allow_null=True)
    name = serializers.CharField(max_length=200, required=False, allow_blank=True, allow_null=True)
    locale = LocaleField(required=False, allow_blank=True, allow_null=True)
    timezone = TimezoneField(required=False, allow_blank=True, allow_null=True)
    data = serializers.JSONField(required=False, allow_null=True)  # type: ignore[assignment]
    quiet_hours = NestedObjectField(QuietHoursSerializer, required=False, allow_null=True)

    def validate_data(self, data: Any) -> Any:
        if data is not None and not isinstance(data, dict):
            raise serializers.ValidationError("Expected an object.")
        if len(jsontext.encode(data)) > MAX_DATA_BYTES:
            raise serializers.ValidationError(f"The limit is {MAX_DATA_BYTES:,} bytes.")
        return data


class InlineRecipient(PersonFields):
    id = IdField(required=False, validators=[reject_member_id])

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in attrs.items() if value}
        if not given.keys() & {"id", "email", "phone"}:
            raise serializers.ValidationError("Give an id, an email or a phone.")
        return given


class MembersEntry(Strict):
    members = serializers.ChoiceField([True])


class TopicEntry(Strict):
    topic = KeyField()


class EntryField(serializers.Field):
    """An entry of `to`: a recipient's id, a recipient, {"topic": key} or {"members": true}."""

    # The objects that the OpenAPI document lists for this field.
    documented_as: tuple[type[Strict], ...] = (InlineRecipient, TopicEntry, MembersEntry)

    @cached_property
    def _inline(self) -> InlineRecipient:
        return InlineRecipient(context=self.context)

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return IdField.parse(data)
        if "members" in data:
            return MembersEntry().run_validation(data)
        if "topic" in data:
            return TopicEntry().run_validation(data)
        return self._inline.run_validation(data)

    def to_representation(self, value: Any) -> Any:
        return value


class EntryFieldExtension(OpenApiSerializerFieldExtension):
    target_class = EntryField
    match_subclasses = True

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> Any:
        objects = [
            auto_schema.resolve_serializer(serializer(), direction).ref
            for serializer in self.target.documented_as
        ]
        return {"anyOf": [{"type": "string"}, *objects]}


class BoundedListField(serializers.ListField):
    """A list whose maximum length is a setting. The length is checked before the items are."""

    def __init__(self, setting: str = "TIDINGS_MAX_LISTED_RECIPIENTS", **options: Any) -> None:
        super().__init__(**options)
        self.setting = setting

    def to_internal_value(self, data: Any) -> Any:
        limit = getattr(settings, self.setting)
        if isinstance(data, list) and len(data) > limit:
            raise serializers.ValidationError(f"The limit is {limit:,} entries.", code="too_many")
        return super().to_internal_value(data)
