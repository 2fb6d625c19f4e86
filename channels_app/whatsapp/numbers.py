"""In three countries, WhatsApp may report a person's number otherwise than we wrote it."""

import re

# Each pattern has the digits before and after an optional digit. The flag says whether a mobile
# number is normally written with that digit.
_OPTIONAL_DIGITS = (
    (re.compile(r"(\+52)1?(\d{10})"), "1", False),
    (re.compile(r"(\+54)9?(\d{10})"), "9", True),
    # A Brazilian number that starts with 2 to 5 is a landline, which never gained a ninth digit.
    (re.compile(r"(\+55\d\d)9?([6-9]\d{7})"), "9", True),
)


def spellings(number: str) -> list[str]:
    """The E.164 numbers that reach the same WhatsApp account as this one, the usual one first."""
    for pattern, digit, is_usual in _OPTIONAL_DIGITS:
        if match := pattern.fullmatch(number):
            short, long = "".join(match.groups()), digit.join(match.groups())
            return [long, short] if is_usual else [short, long]
    return [number]
