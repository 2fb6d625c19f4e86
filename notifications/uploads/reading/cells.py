"""What spreadsheets do to values, and how far that can be undone."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

UNCALCULATED = "#UNCALCULATED!"
ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"}
# A spreadsheet keeps this many digits of a number.
PRECISION = 15
SCIENTIFIC = re.compile(r"['+]?\d([.,]\d+)?[Ee]\+\d+")
_PADDED = re.compile(r"(\+?)#*(0*)")
_DECIMALS = re.compile(r"0\.(0+)")
_WHOLE = re.compile(r"(\+?\d+)[.,]0{1,2}")


def fault_of(cell: str) -> str:
    if cell == UNCALCULATED:
        return "This formula has no saved result. Open the file in a spreadsheet and save it."
    return f"This cell holds the error {cell}." if cell in ERRORS else ""


def whole(cell: str) -> str:
    """`1042.0` is how a program that took the column for numbers writes 1042."""
    found = _WHOLE.fullmatch(cell)
    return found[1] if found else cell


def shown(value: Any, number_format: str) -> str:
    """An xlsx cell that is not text, as text. Dates are ISO 8601."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return str(value)
    return _number(value, re.sub(r'[\\"]', "", number_format.partition(";")[0]))


def _number(value: float, number_format: str) -> str:
    if abs(value) >= 10**PRECISION:
        # Its last digits are gone, and this spelling says so.
        return f"{value:.{PRECISION - 1}E}"
    number = Decimal(f"{value:.{PRECISION}g}")
    if number >= 0 and number == int(number) and (padded := _PADDED.fullmatch(number_format)):
        return padded[1] + str(int(number)).zfill(len(padded[2]))
    unit = "%" if number_format.endswith("%") else ""
    units, _, fraction = f"{number.scaleb(2) if unit else number:f}".partition(".")
    # Filled to the decimals that the cell shows, but never rounded to them.
    decimals = _DECIMALS.search(number_format)
    fraction = fraction.ljust(len(decimals[1]) if decimals else 0, "0")
    return f"{units}.{fraction}{unit}" if fraction else units + unit
