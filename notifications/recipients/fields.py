"""How addresses, ids and entries of `to` are read."""

import re
import unicodedata
from functools import cached_property
from typing import Any

import phonenumbers
from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from channels_app.messages import Channel
from tenants import jsontext
from tenants.access import MEMBER_PREFIX
from tenants.api.fields import KeyField, LocaleField, TimezoneField
from tenants.api.serializers import Strict, Whole

MOST_DATA_BYTES = 64 * 1024
_ID = re.compile(r"[^/\x00-\x1f\x7f]{1,200}")


class EmailField(serializers.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, **options)

    def to_internal_value(self, data: Any) -> str:
        local, at, domain = super().to_internal_value(data).rpartition("@")
        return local + at + domain.lower() if at else domain


class PhoneField(serializers.CharField):
    """A number as people type it, read in the context's `phone_region`, as E.164."""

    def to_internal_value(self, data: Any) -> str:
        return normalise_phone(super().to_internal_value(data), self.context.get("phone_region"))


def normalise_phone(typed: str, region: str | None) -> str:
    # Copied numbers carry invisible direction marks; NFKC mends full-width digits and spaces.
    text = "".join(
        c for c in unicodedata.normalize("NFKC", typed[:100]) if unicodedata.category(c) != "Cf"
    )
    if re.search(r"[^\d\s+()./\-‐-―−]", text):
        raise serializers.ValidationError("A phone number has only digits and separators.")
    digits = phonenumbers.normalize_digits_only(text)
    if "+" in text or digits.startswith("00"):
        readings = [(text, region), ("+" + digits.removeprefix("00"), None)]
    elif region:
        readings = [(digits, region)]
    else:
        raise serializers.ValidationError(
            "Start the number with + and its country code, or set the tenant's phone_region."
        )
    for spelling, home in readings:
        try:
            number = phonenumbers.parse(spelling, home or None)
        except phonenumbers.NumberParseException:
            continue
        # Not "valid": new ranges are in use before the library knows of them.
        if (
            phonenumbers.is_possible_number_with_reason(number)
            == phonenumbers.ValidationResult.IS_POSSIBLE
        ):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    raise serializers.ValidationError("Not a phone number: check its country code and length.")


def read_address(channel: str, typed: str, region: str | None) -> str:
    if channel in (Channel.SMS, Channel.WHATSAPP):
        return normalise_phone(typed, region)
    if channel == Channel.EMAIL:
        return EmailField().run_validation(typed)
    if not 0 < len(typed.encode()) <= 2000:
        raise serializers.ValidationError("An address is 1 to 2,000 bytes long.")
    return typed


@extend_schema_field(str)
class IdField(serializers.Field):
    @staticmethod
    def read(data: Any) -> str:
        if (
            isinstance(data, bool)
            or not isinstance(data, str | int)
            or not _ID.fullmatch(key := str(data).strip())
        ):
            raise serializers.ValidationError(
                "A recipient's id is 1 to 200 characters, with no slash or control character."
            )
        return key

    def to_internal_value(self, data: Any) -> str:
        return self.read(data)

    def to_representation(self, value: str) -> str:
        return value


def refuse_member_id(key: str) -> None:
    if key.startswith(MEMBER_PREFIX):
        raise serializers.ValidationError(f"Ids that begin with {MEMBER_PREFIX} are for members.")


@extend_schema_field({"type": "string", "pattern": "^[0-9]{1,2}:[0-9]{2}$", "example": "22:00"})
class ClockField(serializers.TimeField):
    def to_internal_value(self, value: Any) -> Any:
        return super().to_internal_value(value).strftime("%H:%M")


class QuietHoursSerializer(Strict):
    start = ClockField(input_formats=["%H:%M", "%H:%M:00"])
    end = ClockField(input_formats=["%H:%M", "%H:%M:00"])

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if attrs["start"] == attrs["end"]:
            raise serializers.ValidationError(
                "Quiet hours must end at another time than they start."
            )
        return attrs


class PersonFields(Strict):
    """What may be said of a person, stored or inline. Null is the same as blank."""

    email = EmailField(required=False, allow_blank=True, allow_null=True)
    phone = PhoneField(required=False, allow_blank=True, allow_null=True)
    name = serializers.CharField(max_length=200, required=False, allow_blank=True, allow_null=True)
    locale = LocaleField(required=False, allow_blank=True, allow_null=True)
    timezone = TimezoneField(required=False, allow_blank=True, allow_null=True)
    data = serializers.JSONField(required=False, allow_null=True)  # type: ignore[assignment]
    quiet_hours = Whole(QuietHoursSerializer, required=False, allow_null=True)

    def validate_data(self, data: Any) -> Any:
        if data is not None and not isinstance(data, dict):
            raise serializers.ValidationError("Expected an object.")
        if len(jsontext.encode(data)) > MOST_DATA_BYTES:
            raise serializers.ValidationError(f"The limit is {MOST_DATA_BYTES:,} bytes.")
        return data


class InlineRecipient(PersonFields):
    id = IdField(required=False, validators=[refuse_member_id])

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in attrs.items() if value}
        if not given.keys() & {"id", "email", "phone"}:
            raise serializers.ValidationError("Give an id, an email or a phone.")
        return given


class Members(Strict):
    members = serializers.ChoiceField([True])


class InTopic(Strict):
    topic = KeyField()


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "object"}]})
class EntryField(serializers.Field):
    """An entry of `to`: a recipient's id, a recipient, {"topic": key} or {"members": true}."""

    @cached_property
    def _inline(self) -> InlineRecipient:
        return InlineRecipient(context=self.context)

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return IdField.read(data)
        if "members" in data:
            return Members().run_validation(data)
        if "topic" in data:
            return InTopic().run_validation(data)
        return self._inline.run_validation(data)

    def to_representation(self, value: Any) -> Any:
        return value


class Listed(serializers.ListField):
    """A list whose length is checked before its items are."""

    def __init__(self, limit: str = "TIDINGS_MAX_LISTED_RECIPIENTS", **options: Any) -> None:
        super().__init__(**options)
        self.limit = limit

    def to_internal_value(self, data: Any) -> Any:
        most = getattr(settings, self.limit)
        if isinstance(data, list) and len(data) > most:
            raise serializers.ValidationError(f"The limit is {most:,} entries.", code="too_many")
        return super().to_internal_value(data)
