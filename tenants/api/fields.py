"""Serializer fields that several resources use: keys, durations, origins, locales, time zones."""

import re
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import available_timezones

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from tenants.api.serializers import NestedObjectField, Strict
from tenants.secret_rotation import MAX_OVERLAP_SECONDS

MAX_LOCALES = 200
WEEK_SECONDS = 7 * 24 * 3600
MAX_DURATION_SECONDS = 10 * 366 * 24 * 3600
_ORIGIN = re.compile(r"(([a-z][a-z0-9+.-]*)://(?:[a-z0-9_.-]+|\[[0-9a-f:]+\]))(:[0-9]{1,5}|)/?")


class KeyField(serializers.RegexField):
    default_error_messages = {
        "invalid": "Use letters, digits, '.', '_' and '-', starting with a letter or digit."
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[A-Za-z0-9][A-Za-z0-9._-]*\Z", max_length=100, **options)


class UuidField(serializers.UUIDField):
    """Accepts only a string. DRF would convert a number, and make an invalid UUID of `true`."""

    def to_internal_value(self, data: Any) -> UUID:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class SecondsField(serializers.IntegerField):
    def __init__(self, *, help_text: str = "", **options: Any) -> None:
        # The admin shows this, because its forms take any unit.
        self.help_without_unit = help_text
        options = {"min_value": 1, "max_value": MAX_DURATION_SECONDS, **options}
        super().__init__(help_text=f"{help_text} In seconds.".lstrip(), **options)


class RateLimitSerializer(Strict):
    count = serializers.IntegerField(min_value=1, max_value=10**9)
    seconds = SecondsField(max_value=WEEK_SECONDS)


class OverlapField(SecondsField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            min_value=0,
            max_value=MAX_OVERLAP_SECONDS,
            required=False,
            write_only=True,
            help_text="How much longer the previous secret is accepted. When the secret"
            " changes, the default is a day. 0 ends it now.",
            **options,
        )


class OriginField(serializers.CharField):
    """An origin, normalised to the form that browsers send."""

    def to_internal_value(self, data: Any) -> str:
        found = _ORIGIN.fullmatch(super().to_internal_value(data).lower())
        if not found:
            raise serializers.ValidationError(
                "Not an origin such as https://app.example.com: ASCII, with no path or wildcard."
            )
        site, scheme, port = found.groups()
        return site if (scheme, port) in (("http", ":80"), ("https", ":443")) else site + port


class LocaleField(serializers.RegexField):
    """A language tag, normalised: `pt_br` becomes `pt-BR`."""

    default_error_messages = {"invalid": "Not a language tag such as en or pt-BR."}

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", max_length=35, **options)

    def to_internal_value(self, data: Any) -> str:
        language, *rest = super().to_internal_value(data).replace("_", "-").lower().split("-")
        subtags = [{2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest]
        return "-".join([language, *subtags])


class LocalesField(serializers.DictField):
    """Content for each of several languages."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            return super().to_internal_value(data)
        if len(data) > MAX_LOCALES:
            raise serializers.ValidationError(f"The limit is {MAX_LOCALES} locales.")
        by_locale = {}
        for name, content in data.items():
            try:
                locale = LocaleField().run_validation(name)
            except serializers.ValidationError:
                message = 'Not a language tag. Content goes under one, as in {"en": {…}}.'
                raise serializers.ValidationError({name: message}) from None
            if locale in by_locale:
                raise serializers.ValidationError({name: f"{locale} is given twice."})
            by_locale[locale] = content
        return super().to_internal_value(by_locale)


@cache
def _timezones_by_lowercase() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


class TimezoneField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            return _timezones_by_lowercase()[super().to_internal_value(data).lower()]
        except KeyError:
            raise serializers.ValidationError("Not a time zone such as Europe/Paris.") from None


class NestedObjectFieldExtension(OpenApiSerializerFieldExtension):
    target_class = NestedObjectField
    match_subclasses = True

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> Any:
        schema = auto_schema.resolve_serializer(self.target.schema(), direction).ref
        return {"type": "array", "items": schema} if self.target.many else schema


def is_liquid(value: Any) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def reject_liquid(value: str) -> None:
    if is_liquid(value):
        raise serializers.ValidationError("This is not rendered, so it cannot contain Liquid.")
