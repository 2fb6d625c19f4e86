"""Filters that format dates and times in the recipient's time zone."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Any

from babel import dates

from ..context import Context
from ..errors import LiquidError, limit_error
from ..values import as_decimal, to_text

MAX_FORMAT_LENGTH = 200
_STYLES = ("short", "medium", "long", "full")
_DIRECTIVE = re.compile(r"%[-_0^#+]*+(\d*+)(:{1,2}z|.?)")
# Dates such as 03/04/2027 are left out, because countries read them differently.
_WRITTEN_DATES = ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
# The sizes at which a Unix time's unit is plain: (from, below, units in a second). A number
# between two ranges has two readings, and a smaller one is rarely meant as a day around 1970.
_UNIX_TIMES = (
    (10**8, 10**10, 1),
    (253_402_300_800, 10**13, 10**3),  # Read as seconds, it would be after the year 9999.
    (10**15, 10**16, 10**6),
    (10**18, 10**19, 10**9),
)
_COMPACT_DATE = re.compile(r"(19|20)\d{6}")


def _to_datetime(value: Any, context: Context) -> datetime:
    zone = context.zone()
    if value in ("now", "today"):
        return datetime.now(zone)
    try:
        number = as_decimal(value)
        if number is not None and not _COMPACT_DATE.fullmatch(str(value)):
            return _from_unix_time(number, zone)
        moment = _parse(to_text(value).strip())
        # A bare date, or a time with no offset, is already in the recipient's time zone.
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError, OSError):
        raise LiquidError(
            "A date filter needs an RFC 3339 time, a date such as 2027-03-01, or a Unix time."
        ) from None


def _from_unix_time(number: Decimal, zone: tzinfo) -> datetime:
    size = number.copy_abs()
    for smallest, limit, per_second in _UNIX_TIMES:
        if smallest <= size < limit:
            return datetime.fromtimestamp(float(number / per_second), zone)
    problem = (
        "is too small for a Unix time, and may be a year or a spreadsheet's day number"
        if size < _UNIX_TIMES[0][0]
        else "is not clearly a Unix time in seconds or in milliseconds"
    )
    raise LiquidError(
        f"A date filter was given a number that {problem}. Send a date such as 2027-03-01."
    )


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        for pattern in _WRITTEN_DATES:
            with suppress(ValueError):
                return datetime.strptime(text, pattern)  # noqa: DTZ007 (the caller adds the zone)
        raise


def date(value: Any, pattern: Any, *, context: Context) -> str:
    pattern = to_text(pattern)
    if value in (None, "") or not pattern:
        return to_text(value)
    if len(pattern) > MAX_FORMAT_LENGTH:
        raise limit_error("a date format", f"{MAX_FORMAT_LENGTH} characters")
    moment = _to_datetime(value, context)
    return moment.strftime(_DIRECTIVE.sub(lambda found: _expand(found, moment), pattern))


def _expand(directive: re.Match[str], moment: datetime) -> str:
    """Fills in the directives that Ruby's strftime has and C's lacks. Returns others unchanged."""
    width, name = directive.groups()
    if len(width) > 2:
        raise limit_error("a width in a date format", "99")
    match name:
        case "s":  # strftime would compute it in the host's time zone.
            return str(math.floor(moment.timestamp()))
        case "L" | "N":
            digits = int(width or (3 if name == "L" else 9))
            return f"{moment.microsecond:06}".ljust(digits, "0")[:digits]
        case ":z" | "::z":
            offset = moment.strftime("%z").ljust(7, "0")
            return f"{offset[:3]}:{offset[3:5]}" + (f":{offset[5:7]}" if name == "::z" else "")
        case "v":
            return moment.strftime("%e-%b-%Y").upper()
    return directive[0]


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
