"""Converts a language's name, such as `English` or `Português (Brasil)`, to its tag."""

import re
from contextlib import suppress
from functools import lru_cache

from babel import localedata
from langcodes import Language
from rest_framework.exceptions import ValidationError

MAX_NAME_LENGTH = 100
_TAG = re.compile(r"[A-Za-z]{2,3}([-_].*)?")
_QUALIFIED = re.compile(r".+\(([\w ]+)\)")
_WORD_BREAK = re.compile(r"[\s,;/|&+،、()-]+")


def to_tag(cell: str) -> str:
    """A cell that looks like a tag is returned as it is, for the serializer to validate."""
    if tag := _find_tag(cell[:MAX_NAME_LENGTH]):
        return tag
    raise ValidationError(
        f"{cell[:40]} is not the name of one language. Give a name such as English, or a tag such "
        "as en or pt-BR."
    )


@lru_cache(1024)
def _find_tag(name: str) -> str | None:
    if _TAG.fullmatch(name):
        # A few English names, such as Lao, are as short as a tag.
        return str((len(name) == 3 and name.istitle() and _find_language(name, "en")) or name)
    if not (language := _find_language(name)):
        return None
    if qualified := _QUALIFIED.fullmatch(name):
        if localedata.exists(f"{language}_{qualified[1]}"):
            return f"{language}-{qualified[1]}"
        for kind in ("territory", "script"):
            with suppress(LookupError):
                return str(language.update(Language.find_name(kind, qualified[1])))
    return None if _lists_another(name, language) else str(language)


def _find_language(name: str, written_in: str | None = None) -> Language | None:
    """Only languages that have locale data: of the thousands of others, many look like words."""
    try:
        found = Language.get(str(Language.find(name, written_in))).prefer_macrolanguage()
    except LookupError:
        return None
    return found if localedata.exists(found.language or "und") else None


def _lists_another(name: str, language: Language) -> bool:
    """The library ignores what follows a name, so it takes `English, French` for English."""
    first, *others = map(_find_language, _WORD_BREAK.split(name))
    return first == language and any(
        other and other.language != language.language for other in others
    )
