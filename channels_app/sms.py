"""How an SMS is encoded, and how many parts it is billed as."""

_ONE_SEPTET = (
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_SEPTETS = dict.fromkeys(_ONE_SEPTET, 1) | dict.fromkeys("\f^{}\\[]~|€", 2)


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
