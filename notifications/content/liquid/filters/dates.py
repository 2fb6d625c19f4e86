"""Dates and times, in the reader's time zone."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from babel import dates

from ..context import Context
from ..errors import LiquidError, limit_error
from ..values import as_decimal, to_text
from .reader import locale_of, zone_of

MAX_FORMAT_LENGTH = 200
_STYLES = ("short", "medium", "long", "full")
_DIRECTIVE = re.compile(r"%[-_0^#+]*+(\d*+)(.?)")


def _moment(value: Any, context: Context) -> datetime:
    zone = zone_of(context)
    if value in ("now", "today"):
        return datetime.now(zone)
    try:
        if (seconds := as_decimal(value)) is not None:
            return datetime.fromtimestamp(float(seconds), zone)
        moment = datetime.fromisoformat(to_text(value).upper())
        # A bare date, or a time with no offset, is already what the reader should see.
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError, OSError):
        raise LiquidError("A date filter needs an RFC 3339 time, a date or Unix seconds.") from None


def date(value: Any, pattern: Any, *, context: Context) -> str:
    if value in (None, ""):
        return ""
    pattern = to_text(pattern)
    if len(pattern) > MAX_FORMAT_LENGTH:
        raise limit_error("a date format", f"{MAX_FORMAT_LENGTH} characters")
    moment = _moment(value, context)

    def vet(directive: re.Match[str]) -> str:
        if len(directive[1]) > 2:
            raise limit_error("a width in a date format", "99")
        # strftime would work %s out in the host's time zone.
        return str(int(moment.timestamp())) if directive[2] == "s" else directive[0]

    return moment.strftime(_DIRECTIVE.sub(vet, pattern))


def _localised(formatter: Callable[..., str]) -> Callable[..., str]:
    def apply(value: Any, style: Any = "medium", *, context: Context) -> str:
        if style not in _STYLES:
            raise LiquidError("A date's style must be short, medium, long or full.")
        if value in (None, ""):
            return ""
        return formatter(_moment(value, context), style, locale=locale_of(context))

    return apply


format_date = _localised(dates.format_date)
format_time = _localised(dates.format_time)
format_datetime = _localised(dates.format_datetime)
