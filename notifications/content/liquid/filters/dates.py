"""Filters that format dates and times in the recipient's time zone."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from babel import dates

from ..context import Context
from ..errors import LiquidError, limit_error
from ..values import as_decimal, to_text

MAX_FORMAT_LENGTH = 200
_STYLES = ("short", "medium", "long", "full")
_DIRECTIVE = re.compile(r"%[-_0^#+]*+(\d*+)(.?)")


def _to_datetime(value: Any, context: Context) -> datetime:
    zone = context.zone()
    if value in ("now", "today"):
        return datetime.now(zone)
    try:
        if (seconds := as_decimal(value)) is not None:
            return datetime.fromtimestamp(float(seconds), zone)
        moment = datetime.fromisoformat(to_text(value).upper())
        # A bare date, or a time with no offset, is already in the recipient's time zone.
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError, OSError):
        raise LiquidError("A date filter needs an RFC 3339 time, a date or Unix seconds.") from None


def date(value: Any, pattern: Any, *, context: Context) -> str:
    if value in (None, ""):
        return ""
    pattern = to_text(pattern)
    if len(pattern) > MAX_FORMAT_LENGTH:
        raise limit_error("a date format", f"{MAX_FORMAT_LENGTH} characters")
    moment = _to_datetime(value, context)

    def check_directive(directive: re.Match[str]) -> str:
        if len(directive[1]) > 2:
            raise limit_error("a width in a date format", "99")
        # strftime would compute %s in the host's time zone.
        return str(int(moment.timestamp())) if directive[2] == "s" else directive[0]

    return moment.strftime(_DIRECTIVE.sub(check_directive, pattern))


def _localised_filter(formatter: Callable[..., str]) -> Callable[..., str]:
    def apply(value: Any, style: Any = "medium", *, context: Context) -> str:
        if style not in _STYLES:
            raise LiquidError("A date's style must be short, medium, long or full.")
        if value in (None, ""):
            return ""
        return formatter(_to_datetime(value, context), style, locale=context.locale())

    return apply


format_date = _localised_filter(dates.format_date)
format_time = _localised_filter(dates.format_time)
format_datetime = _localised_filter(dates.format_datetime)
