"""The tokeniser. Messages and queries both use it, so the databases never tokenise.

A word never contains an underscore, so internal terms use one and cannot be typed in a query.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

# Separates two parts of a notification, so that no phrase spans them.
BREAK = "_"
MAX_TERM_LENGTH = 100

# Accents, Hebrew and Arabic vowel marks, the Arabic stretching stroke, variation selectors.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]"
)
# In scripts without spaces between words, each character is a word and a run of them is a phrase:
# Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0003ffff]"
)
_EQUIVALENT_LETTERS = str.maketrans("øłđħıىیکة", "oldhiييكه")
_ASCII = bytes(ord(c.lower()) if c.isalnum() else 32 for c in map(chr, range(128))).ljust(256)


class _FoldingTable(dict[int, str]):
    """A table for `str.translate` that computes and caches each character on first use."""

    def __missing__(self, code: int) -> str:
        folded = _fold(chr(code))
        if len(self) < 50_000:
            self[code] = folded
        return folded


def _fold(character: str) -> str:
    kind = unicodedata.category(character)
    if kind == "Nd":
        return str(unicodedata.digit(character))
    if kind == "Cf" and character != "\u200b":
        return ""
    if kind == "So" or (kind[0] in "LMN" and _UNSPACED.match(character)):
        return f" {character} "
    if kind[0] in "LMN":
        parts = unicodedata.normalize("NFD", character.casefold())
        return _IGNORED.sub("", parts).translate(_EQUIVALENT_LETTERS)
    return " "


_FOLDING = _FoldingTable()


def words(text: str) -> str:
    """Returns the words, without case, accents or punctuation, separated by single spaces."""
    if text.isascii():
        if text.isalnum():
            return text.lower()
        return b" ".join(text.encode().translate(_ASCII).split()).decode()
    return " ".join(unicodedata.normalize("NFKC", text).translate(_FOLDING).split())


@lru_cache(4096)
def facet(name: str, value: str) -> str:
    """Returns the internal term that means "this field has exactly this value"."""
    return "_" + blake2b(f"{name}\0{value}".encode(), digest_size=8).hexdigest()


def terms(phrases: Iterable[str]) -> set[str]:
    """Returns the terms that the full-text index stores for phrases: words, and adjacent pairs.

    Pairs keep a rare phrase of common words quick to find. A word with a digit is usually rare
    enough alone, so it is not paired.
    """
    found = f" {BREAK} ".join(phrases).split()
    pairs = (f"{a}_{b}" for a, b in set(pairwise(found)) if a.isalpha() and b.isalpha())
    return {term[:MAX_TERM_LENGTH] for term in {*found, *pairs}} - {BREAK}
