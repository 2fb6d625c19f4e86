"""Normalises email addresses and phone numbers, for intake and for every search."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import idna
import phonenumbers
from rest_framework import serializers

EMAIL = re.compile(r"""[^\s"“”„'<>()\[\],;:@][^\s"“”„<>()\[\],;:@]*@(?:[\w-]+\.)*[^\W\d][\w-]*""")
# As it is copied from a mail program or a link.
_COPIED_EMAIL = re.compile(r"[^<>]*<([^<>]+)>|mailto:(.+)")


def normalise_phone(value: str, region: str | None) -> str:
    return format_phone(parse_phone(value, region))


def format_phone(number: phonenumbers.PhoneNumber) -> str:
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def parse_phone(value: str, region: str | None) -> phonenumbers.PhoneNumber:
    text = value[:100]
    if not text.isascii():
        # Copied numbers carry invisible direction marks; NFKC fixes full-width digits and spaces.
        text = unicodedata.normalize("NFKC", text)
        text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    if re.search(r"[^\d\s+()./\-‐-―−]", text):
        raise serializers.ValidationError("A phone number has only digits and separators.")
    digits = re.sub(r"\D", "", text)
    if not digits.isascii():
        digits = phonenumbers.normalize_digits_only(digits)
    if "+" in text or digits.startswith("00"):
        candidates = [(text, region), ("+" + digits.removeprefix("00"), None)]
    elif region:
        candidates = [(digits, region)]
    else:
        raise serializers.ValidationError(
            "Start the number with + and its country code, or set the tenant's phone_region."
        )
    for candidate, default_region in candidates:
        try:
            number = phonenumbers.parse(candidate, default_region or None)
        except phonenumbers.NumberParseException:
            continue
        # Only "possible", not "valid": new number ranges are in use before the library has them.
        result = phonenumbers.is_possible_number_with_reason(number)
        if result == phonenumbers.ValidationResult.IS_POSSIBLE:
            return number
    raise serializers.ValidationError("Not a phone number: check its country code and length.")


def spellings(email: str) -> list[str]:
    """The forms in which an email address may be stored, with the normal one first.

    Mail goes to an international domain in punycode, and a vendor may report it in either form.
    0.2.0 stored whichever it was given.
    """
    lower = email.lower()
    if lower.isascii() and "xn--" not in lower:
        return [lower]
    local, at, domain = email.rpartition("@")
    try:
        punycode = idna.encode(domain, uts46=True).decode()
        domains = [idna.decode(punycode), punycode]
    except UnicodeError:
        return [lower]
    return list(dict.fromkeys([*(f"{local.lower()}{at}{each}" for each in domains), lower]))


def search_forms(typed: str, regions: Iterable[str | None]) -> list[str]:
    """The forms in which a typed address may be stored. Empty if it is no email or phone.

    An email address's forms are in lower case. A national number is read in each of the regions.
    """
    text = "".join(c for c in typed if unicodedata.category(c) != "Cf").strip()
    if copied := _COPIED_EMAIL.fullmatch(text):
        text = copied[1] or copied[2]
    if "@" in text:
        return spellings(text) if EMAIL.fullmatch(text) else []
    forms = []
    # People leave out the +, and one that is not encoded in a URL arrives as a space.
    for number, region in [*((text, region) for region in regions), (f"+{text.lstrip('+')}", None)]:
        with suppress(serializers.ValidationError):
            forms.append(normalise_phone(number, region))
    return list(dict.fromkeys(forms))


def whole_address_pattern(forms: Iterable[str]) -> str:
    """A regex, for Python or PostgreSQL, that finds any of these but not in a longer address."""
    any_form = "|".join(map(re.escape, forms))
    return rf"(?<![a-z0-9_.+%-])(?<![a-z0-9]')(?:{any_form})(?!\.?[a-z0-9]|-+[a-z0-9])"
