"""How an SMS is encoded, and how many parts it is billed as."""

import re

_ONE_SEPTET = (
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_SEPTETS = dict.fromkeys(_ONE_SEPTET, 1) | dict.fromkeys("\f^{}\\[]~|€", 2)
_NOT_GSM = re.compile(f"[^{re.escape(''.join(_SEPTETS))}]")
_SPACE = re.compile(r"[\t\xa0\u2000-\u200a\u202f\u205f\u3000]")
_LINE_BREAK = re.compile(r"[\x85\u2028\u2029]")
# Soft hyphens, zero-width spaces, joiners, direction marks, variation selectors and the BOM.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)


def prefer_gsm(text: str) -> str:
    """Makes spaces plain and drops invisible characters, if only they would force UCS-2.

    Any other text is returned as it is, because its joiners and direction marks have meaning.
    """
    if text.isascii() and "\t" not in text:
        return text
    plain = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", _SPACE.sub(" ", text)))
    return text if _NOT_GSM.search(plain) else plain


def measure(text: str) -> tuple[str, int]:
    """The encoding, "GSM-7" or "UCS-2", and the number of segments."""
    try:
        return "GSM-7", _count_segments([_SEPTETS[character] for character in text], 160, 153)
    except KeyError:
        return "UCS-2", _count_segments([1 + (character > "\uffff") for character in text], 70, 67)


def _count_segments(sizes: list[int], max_single: int, max_per_part: int) -> int:
    """Count the parts. A two-unit character (an escape or a surrogate pair) is never split."""
    if sum(sizes) <= max_single:
        return 1
    parts, used = 1, 0
    for size in sizes:
        if used + size > max_per_part:
            parts, used = parts + 1, 0
        used += size
    return parts
