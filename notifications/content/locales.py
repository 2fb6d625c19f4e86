"""Chooses among locales by language and script, from CLDR's data."""

import re
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale, localedata
from babel.core import get_global

_TAG = re.compile(r"([^_]*)(?:_([a-z]{4})(?![^_]))?(?:_([a-z]{2}|\d{3})(?![^_]))?(.*)", re.DOTALL)
_LIKELY_SUBTAGS = get_global("likely_subtags")
_PARENTS = get_global("parent_exceptions")
# CLDR has `no` as the parent of `nb`, and both are written as Bokmål.
_ALIASES = {**get_global("language_aliases"), "no": "nb"}


@dataclass(frozen=True, slots=True)
class _Subtags:
    language: str
    # The script that the tag names, else the usual one for its language and region.
    script: str
    region: str
    variants: str
    names_script: bool


def _split(tag: str) -> tuple[str, str, str, str]:
    [(language, script, region, variants)] = _TAG.findall(tag.lower().replace("-", "_"))[:1]
    return language, script.title(), region.upper(), variants


@lru_cache(4096)
def _parse(tag: str) -> _Subtags:
    language, script, region, variants = _split(tag)
    language, alias_script, alias_region, _ = _split(_ALIASES.get(language, language))
    script, region = script or alias_script, region or alias_region
    likely = _LIKELY_SUBTAGS.get(f"{language}_{region}") or _LIKELY_SUBTAGS.get(language, "")
    return _Subtags(language, script or _split(likely)[1], region, variants, bool(script))


def _parent_region(tag: _Subtags) -> str:
    """The region whose usage this one follows, such as 419 (Latin America) for `es-MX`."""
    names = (f"{tag.language}_{tag.script}_{tag.region}", f"{tag.language}_{tag.region}")
    return next((_split(_PARENTS[name])[2] for name in names if name in _PARENTS), "")


def _usual_region(tag: _Subtags) -> str:
    likely = _LIKELY_SUBTAGS.get(f"{tag.language}_{tag.script}")
    return _split(likely or _LIKELY_SUBTAGS.get(tag.language, ""))[2]


@lru_cache(4096)
def best_locale(wanted: str, available: tuple[str, ...], default: str = "") -> str:
    """The available locale that a reader of `wanted` is best served by, else `default`."""
    if wanted in available:
        return wanted
    reader = _parse(wanted)
    parent, usual = _parent_region(reader), _usual_region(reader)

    def closeness(name: str) -> tuple[bool, ...]:
        tag = _parse(name)
        return (
            reader.variants.startswith(tag.variants),
            tag.region == reader.region,
            bool(parent) and tag.region == parent,
            not tag.region,
            bool(parent) and _parent_region(tag) == parent,
            name == default,
            tag.region == usual,
            bool(tag.variants),
            tag.names_script,
        )

    # Sorted, so that a tie does not depend on the order in which the database returns keys.
    same_language = sorted(name for name in available if _parse(name).language == reader.language)
    if same_script := [name for name in same_language if _parse(name).script == reader.script]:
        return max(same_script, key=closeness)
    # A bare language, such as `zh`, does not say which script its content is in.
    return reader.language if reader.language in available else default


@lru_cache(512)
def closest_locale(tag: str) -> Locale:
    """The locale whose formats of dates and numbers to use."""
    language = _parse(tag).language
    names = (name for name in localedata.locale_identifiers() if name.split("_")[0] == language)
    return Locale.parse(best_locale(tag, tuple(names), "en"))


def main_locale_of_script(tag: str) -> Locale:
    """The main locale that is written in the tag's script, such as Arabic for `az-IR`."""
    return closest_locale(_LIKELY_SUBTAGS.get(f"und_{_parse(tag).script}", "en"))
