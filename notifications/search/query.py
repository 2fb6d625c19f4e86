"""Parses a search query into the phrases and the addresses that a notification must contain."""

import re
from dataclasses import dataclass, field

from notifications.search.entries import filter_facet
from notifications.search.words import words
from tenants.addresses import EMAIL, search_forms, spellings
from tenants.models import Tenant

MAX_QUERY_LENGTH = 500
_PHRASE = re.compile(r'["“„]([^"“”]*)["“”]|([^\s"“”„]+)')
_DIGIT_GROUPS = re.compile(r"\+?[ ().-]*(\d[ ().-]*){7,17}")


@dataclass(frozen=True, slots=True)
class Query:
    """Each alternative is a list of phrases. A match contains all phrases of one of them."""

    alternatives: list[list[str]]
    # The index holds the words of an email address in a text, and a longer address has them too.
    # So a match of these alternatives must be checked for each of `emails`, in any of its forms.
    unchecked: list[list[str]] = field(default_factory=list)
    emails: list[list[str]] = field(default_factory=list)


def parse_query(tenant_id: int, query: str) -> Query:
    """A query with no words has no alternatives."""
    query = query[:MAX_QUERY_LENGTH]
    forms = address_forms(tenant_id, query.strip(' "'))
    to_address = [[filter_facet("address", form)] for form in forms]
    if forms and "@" in query:
        return Query(to_address, [[words(form)] for form in forms if words(form)], [forms])
    typed = [words(quoted or bare) for quoted, bare in _PHRASE.findall(query)]
    if not (phrases := list(dict.fromkeys(filter(None, typed)))):
        return Query([])
    if emails := EMAIL.findall(query):
        facets = [filter_facet("address", email) for email in emails]
        return Query([phrases + facets], [phrases], list(map(spellings, emails)))
    # People type a number in groups, but an address or a text has it as one word.
    numbers = {words(form) for form in forms}
    if _DIGIT_GROUPS.fullmatch(query.strip(' "')):
        numbers.add(words(query).replace(" ", ""))
    return Query([phrases, *([each] for each in numbers if [each] != phrases), *to_address])


def address_forms(tenant_id: int, typed: str) -> list[str]:
    return search_forms(
        typed, Tenant.objects.filter(pk=tenant_id).values_list("phone_region", flat=True)
    )
