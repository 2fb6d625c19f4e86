"""From what someone typed to the phrases that a notification must hold."""

import re
from contextlib import suppress

import phonenumbers

from notifications.centre.words import words
from tenants.models import Tenant

LONGEST_QUERY = 500
_PHRASE = re.compile(r'["“„]([^"“”]*)["“”]|([^\s"“”„]+)')
_PHONE = re.compile(r"\+?[ ().-]*(\d[ ().-]*){7,17}")


def readings(tenant_id: int, query: str) -> list[list[str]]:
    """Each way to read the query, as phrases. There is none if it has no words."""
    query = query[:LONGEST_QUERY]
    typed = [words(quoted or bare) for quoted, bare in _PHRASE.findall(query)]
    found = [list(dict.fromkeys(filter(None, typed)))]
    if _PHONE.fullmatch(number := query.strip(' "')):
        found += [[digits] for digits in _spellings(tenant_id, number) if [digits] not in found]
    return list(filter(None, found))


def _spellings(tenant_id: int, number: str) -> set[str]:
    """A phone number is typed in groups and often without its country, but stored whole."""
    spellings = {words(number).replace(" ", "")}
    region = Tenant.objects.filter(pk=tenant_id).values_list("phone_region", flat=True).first()
    with suppress(phonenumbers.NumberParseException):
        parsed = phonenumbers.parse(number, region or None)
        spellings.add(
            words(phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164))
        )
    return spellings
