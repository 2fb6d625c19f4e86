"""From what someone typed to the phrases that a notification must hold."""

import re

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
    region = Tenant.objects.filter(pk=tenant_id).values_list("phone_region", flat=True).first()
    return {words(number).replace(" ", ""), words(as_phone(number, region))} - {""}


def as_phone(query: str, region: str | None) -> str:
    """The query as E.164; empty if it cannot be read as a phone number."""
    try:
        number = phonenumbers.parse(query, region or None)
    except phonenumbers.NumberParseException:
        return ""
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
