"""Recognises what spreadsheets leave in cells: error values, and numbers that they changed."""

import re

UNCALCULATED = "#UNCALCULATED!"
DAMAGED = "#DAMAGED!"
_ERRORS = "#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR!"
ERROR_MESSAGES = {error: f"This cell holds the error {error}." for error in _ERRORS.split()} | {
    UNCALCULATED: "This formula has no saved result. Open the file in a spreadsheet and save it.",
    DAMAGED: "This cell is damaged. Enter its value again, and save the file.",
}
SCIENTIFIC = re.compile(r"['+]?\d([.,]\d+)?[Ee]\+\d+")
_ZERO_DECIMALS = re.compile(r"(\+?\d+)[.,]0{1,2}")


def strip_zero_decimals(cell: str) -> str:
    """Converts `1042.0` to `1042`. A program that reads a column as numbers adds the `.0`."""
    match = _ZERO_DECIMALS.fullmatch(cell)
    return match[1] if match else cell
