"""Rotation of a signing secret: the previous secret stays valid during an overlap period."""

from datetime import datetime, timedelta

from django.utils import timezone

DEFAULT_OVERLAP_SECONDS = 24 * 3600
MAX_OVERLAP_SECONDS = 30 * 24 * 3600


def retire(secret: str, overlap: int | None) -> tuple[str, datetime | None]:
    """Return the value to store as the previous secret, and the time when it expires."""
    if overlap == 0:
        return "", None
    return secret, timezone.now() + timedelta(seconds=overlap or DEFAULT_OVERLAP_SECONDS)


def is_in_overlap(until: datetime | None) -> bool:
    return until is not None and timezone.now() < until


def accepted_secrets(secret: str, previous: str, until: datetime | None) -> list[str]:
    return [secret, previous] if is_in_overlap(until) else [secret]
