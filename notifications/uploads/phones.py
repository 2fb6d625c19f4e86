"""Phone numbers that a spreadsheet took for numbers, and so stripped of + or 0, or rounded."""

import re

import phonenumbers
from rest_framework.exceptions import ValidationError

from notifications.recipients.fields import normalise_phone
from notifications.uploads.reading import cells

# What 9.66501E+11 becomes when it is opened and saved again: six digits, then zeros.
_ZEROED = re.compile(r"[1-9]\d{5}0{6,}")
# Shorter ones are taken for national numbers, which many foreign ones resemble by chance.
SHORTEST_FOREIGN = 11


def rounded(cell: str) -> ValidationError:
    return ValidationError(
        f"The spreadsheet rounded this to {cell[:40]}, and digits are lost. "
        "Format the column as text, and enter it again."
    )


def restored(cell: str, region: str, phone_format: str | None) -> str:
    """The number as it was typed, for the recipient's serializer to read."""
    text = cells.whole(cell.removeprefix("'").removeprefix("="))
    if cells.SCIENTIFIC.fullmatch(text) or _ZEROED.fullmatch(text):
        raise rounded(cell)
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
    try:
        if len(digits) < SHORTEST_FOREIGN or not phonenumbers.is_valid_number(
            phonenumbers.parse(f"+{digits}")
        ):
            return False
        return normalise_phone(digits, region) != f"+{digits}"
    except phonenumbers.NumberParseException:
        return False
    except ValidationError:
        return True
