"""Translations of Tidings' built-in texts.

The .po files are compiled in memory, so there is no build step to forget.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from notifications.content.locales import best_locale, main_locale_of_script

PO_FILES = {
    path.parents[1].name.replace("_", "-"): path
    for path in Path(__file__).parents[1].glob("locale/*/LC_MESSAGES/tidings.po")
}
SOURCE_LOCALE = "en"
_TRANSLATED = (SOURCE_LOCALE, *PO_FILES)


@dataclass(frozen=True, slots=True)
class Language:
    tag: str
    translations: NullTranslations


def language_for(*locales: str) -> Language:
    """The language of the first locale that has a translation, else English."""
    for locale in locales:
        if found := best_locale(locale, _TRANSLATED):
            return _load_language(found)
    return _load_language(SOURCE_LOCALE)


@lru_cache(512)
def text_direction(locale: str) -> str:
    return main_locale_of_script(locale).text_direction


@cache
def _load_language(tag: str) -> Language:
    if tag not in PO_FILES:
        return Language(tag, NullTranslations())
    compiled = BytesIO()
    with PO_FILES[tag].open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Language(tag, GNUTranslations(compiled))
