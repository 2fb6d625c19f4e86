"""Fields that tenants, recipients and templates share."""

import re
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import available_timezones

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import serializers

from tenants.api.serializers import Strict, Whole
from tenants.rotation import LONGEST_OVERLAP

MOST_LOCALES = 200
WEEK = 7 * 24 * 3600
TEN_YEARS = 10 * 366 * 24 * 3600
_ORIGIN = re.compile(r"(([a-z][a-z0-9+.-]*)://(?:[a-z0-9_.-]+|\[[0-9a-f:]+\]))(:[0-9]{1,5}|)/?")


class KeyField(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        message = "Use letters, digits, '.', '_' and '-', starting with a letter or digit."
        super().__init__(
            r"^[A-Za-z0-9][A-Za-z0-9._-]*\Z",
            max_length=100,
            error_messages={"invalid": message},
            **options,
        )


class UuidField(serializers.UUIDField):
    """Only as text: the library would make one of a number, and a broken one of `true`."""

    def to_internal_value(self, data: Any) -> UUID:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class SecondsField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"min_value": 1, "max_value": TEN_YEARS, **options})


class RateLimitSerializer(Strict):
    count = serializers.IntegerField(min_value=1, max_value=10**9)
    seconds = serializers.IntegerField(min_value=1, max_value=WEEK)


class OverlapField(SecondsField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            min_value=0,
            max_value=LONGEST_OVERLAP,
            required=False,
            write_only=True,
            help_text="For how many more seconds the previous secret is accepted: a day when the"
            " secret changes, unless you say. 0 ends it now.",
            **options,
        )


class OriginField(serializers.CharField):
    """An origin, spelled as browsers send it."""

    def to_internal_value(self, data: Any) -> str:
        found = _ORIGIN.fullmatch(super().to_internal_value(data).lower())
        if not found:
            raise serializers.ValidationError(
                "Not an origin such as https://app.example.com: ASCII, with no path or wildcard."
            )
        site, scheme, port = found.groups()
        return site if (scheme, port) in (("http", ":80"), ("https", ":443")) else site + port


class LocaleField(serializers.RegexField):
    """A language tag, in its usual spelling: `pt_br` becomes `pt-BR`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z",
            max_length=35,
            error_messages={"invalid": "Not a language tag such as en or pt-BR."},
            **options,
        )

    def to_internal_value(self, data: Any) -> str:
        language, *rest = super().to_internal_value(data).replace("_", "-").lower().split("-")
        spelled = [{2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest]
        return "-".join([language, *spelled])


class LocalesField(serializers.DictField):
    """Content for each of several languages."""

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, dict) and len(data) > MOST_LOCALES:
            raise serializers.ValidationError(f"The limit is {MOST_LOCALES} locales.")
        return super().to_internal_value(self._with_locale_keys(data))

    def _with_locale_keys(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        spelled = {}
        for name, content in data.items():
            try:
                locale = LocaleField().run_validation(name)
            except serializers.ValidationError:
                message = 'Not a language tag. Content goes under one, as in {"en": {…}}.'
                raise serializers.ValidationError({name: message}) from None
            if locale in spelled:
                raise serializers.ValidationError({name: f"{locale} is given twice."})
            spelled[locale] = content
        return spelled


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


class TimezoneField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        try:
            return _zones()[super().to_internal_value(data).lower()]
        except KeyError:
            raise serializers.ValidationError("Not a time zone such as Europe/Paris.") from None


class WholeSchema(OpenApiSerializerFieldExtension):
    target_class = Whole

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> Any:
        schema = auto_schema.resolve_serializer(self.target.schema(), direction).ref
        return {"type": "array", "items": schema} if self.target.many else schema
