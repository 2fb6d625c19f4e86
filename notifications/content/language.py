"""The languages of Tidings' own words.

Catalogues are compiled in memory from their .po files, so there is no build step to forget.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from notifications.content.liquid.filters.reader import known_locale

CATALOGUES = {
    path.parents[1].name.replace("_", "-"): path
    for path in Path(__file__).parents[1].glob("locale/*/LC_MESSAGES/tidings.po")
}
SOURCE = "en"


@dataclass(frozen=True, slots=True)
class Language:
    tag: str
    words: NullTranslations


def language_for(*locales: str) -> Language:
    """The first of these that has a translation, else English."""
    for locale in locales:
        while locale:
            if locale == SOURCE or locale in CATALOGUES:
                return _language(locale)
            locale = locale.rpartition("-")[0]
    return _language(SOURCE)


@lru_cache(512)
def direction(locale: str) -> str:
    return known_locale(locale).text_direction


@cache
def _language(tag: str) -> Language:
    if tag not in CATALOGUES:
        return Language(tag, NullTranslations())
    compiled = BytesIO()
    with CATALOGUES[tag].open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Language(tag, GNUTranslations(compiled))
