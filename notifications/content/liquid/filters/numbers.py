"""Filters that divide, round and format numbers, as decimals. Halves round away from zero."""

import decimal
import re
from decimal import Decimal
from typing import Any

from babel import numbers

from ..context import Context
from ..errors import LiquidError
from ..limits import MAX_DIGITS
from ..values import to_number

_EXACT = decimal.Context(prec=3 * MAX_DIGITS, rounding=decimal.ROUND_HALF_UP)
_CURRENCY = re.compile(r"[A-Za-z]{3}")


def _decimal(value: Any, places: int = MAX_DIGITS) -> Decimal:
    to_number(value)  # Raises an error if the value is not a number, or is too large.
    places = max(min(places, MAX_DIGITS), -MAX_DIGITS)
    return Decimal(str(value)).quantize(Decimal(f"1e{-places}"), context=_EXACT)


def divided_by(value: float, divisor: float) -> float:
    _check_divisor(divisor)
    if isinstance(value, int) and isinstance(divisor, int):
        return value // divisor
    return float(Decimal(str(value)) / Decimal(str(divisor)))


def modulo(value: float, divisor: float) -> float:
    _check_divisor(divisor)
    if isinstance(value, int) and isinstance(divisor, int):
        return value % divisor
    exact = Decimal(str(divisor))
    rest = _EXACT.remainder(Decimal(str(value)), exact)
    # A decimal's remainder has the sign of the value. Liquid's has the sign of the divisor.
    return float(rest + exact if rest * exact < 0 else rest) or 0.0


def _check_divisor(divisor: float) -> None:
    if not divisor:
        raise LiquidError("The template divides by zero.")


def round_(value: float, places: float = 0) -> float:
    rounded = _decimal(value, int(places))
    return float(rounded) if places >= 1 and isinstance(value, float) else int(rounded)


def format_number(value: Any, *, context: Context) -> str:
    if value in (None, ""):
        return ""
    with decimal.localcontext(_EXACT):
        number, locale = _decimal(value).normalize(), context.locale()
        return numbers.format_decimal(number, locale=locale, decimal_quantization=False)


def format_money(value: Any, currency: Any, *, context: Context) -> str:
    if not isinstance(currency, str) or not _CURRENCY.fullmatch(currency):
        raise LiquidError("The filter 'format_money' needs a currency code such as EUR.")
    if value in (None, ""):
        return ""
    with decimal.localcontext(_EXACT):
        return numbers.format_currency(_decimal(value), currency.upper(), locale=context.locale())
