"""Restores phone numbers that lost their + or 0 in a file, and rejects rounded and junk ones."""

import re
from typing import Any

import phonenumbers
from rest_framework.exceptions import ValidationError
from rest_framework.fields import Field

from notifications.uploads.reading import cells
from tenants.addresses import format_phone, normalise_phone, parse_phone

# What 9.66501E+11 becomes when it is opened and saved again: six digits, then zeros.
_ROUNDED = re.compile(r"[1-9]\d{5}0{6,}")
# A shorter number is read as national: many national numbers look foreign by chance.
MIN_FOREIGN_LENGTH = 11


class RealPhoneField(Field):
    """Refuses a number that is outside its country's numbering plan, or is one repeated digit.

    The API checks only a number's length. A file is checked further, because people fill a
    required column with numbers such as 1234567890.
    """

    def to_internal_value(self, data: Any) -> str:
        number = parse_phone(data, self.context.get("phone_region"))
        if len(set(str(number.national_number))) == 1 or not phonenumbers.is_valid_number(number):
            raise ValidationError(
                f"{format_phone(number)} is not a real phone number. Correct it, or leave the cell "
                "blank."
            )
        return format_phone(number)


def rounded_error(cell: str) -> ValidationError:
    return ValidationError(
        f"The spreadsheet rounded this to {cell[:40]}, and digits are lost. "
        "Format the column as text, and enter it again."
    )


def restore(cell: str, region: str, phone_format: str | None) -> str:
    """Returns the number as it was typed, for the recipient serializer to validate."""
    text = cells.strip_zero_decimals(cell.removeprefix("'").removeprefix("="))
    if cells.SCIENTIFIC.fullmatch(text) or _ROUNDED.fullmatch(text):
        raise rounded_error(cell)
    if not re.fullmatch(r"[1-9][0-9]{0,20}", text) or phone_format == "national":
        return text
    if phone_format == "international":
        return f"+{text}"
    if not region or _may_be_foreign(text, region):
        raise ValidationError(
            f"{text} has no +, so its country is not certain. Set phone_format to international "
            "if such numbers begin with their country code, or to national, with a phone_region."
        )
    return text


def _may_be_foreign(digits: str, region: str) -> bool:
    if len(digits) < MIN_FOREIGN_LENGTH:
        return False
    try:
        is_valid = phonenumbers.is_valid_number(phonenumbers.parse(f"+{digits}"))
        return is_valid and normalise_phone(digits, region) != f"+{digits}"
    except phonenumbers.NumberParseException:
        return False
    except ValidationError:
        return True
