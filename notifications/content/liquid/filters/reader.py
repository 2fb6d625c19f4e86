"""The locale and time zone of whoever reads the message."""

from contextlib import suppress
from datetime import UTC, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from babel import Locale, UnknownLocaleError

from ..context import Context


def locale_of(context: Context) -> Locale:
    return known_locale(str(context.globals.get("locale") or "en")[:64])


def zone_of(context: Context) -> tzinfo:
    return _zone(str(context.globals.get("timezone") or "UTC")[:64])


@lru_cache(maxsize=512)
def known_locale(tag: str) -> Locale:
    parts = tag.replace("_", "-").split("-")
    for length in range(len(parts), 0, -1):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse("_".join(parts[:length]))
    return Locale("en")


@lru_cache(maxsize=1024)
def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return UTC
