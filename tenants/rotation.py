"""Replacing a signing secret while its senders still use the previous one."""

from datetime import datetime, timedelta

from django.utils import timezone

DAY = 24 * 3600
LONGEST_OVERLAP = 30 * DAY


def retire(secret: str, overlap: int | None) -> tuple[str, datetime | None]:
    """What to keep as the previous secret, and until when."""
    if overlap == 0:
        return "", None
    return secret, timezone.now() + timedelta(seconds=overlap or DAY)


def overlaps(until: datetime | None) -> bool:
    return until is not None and timezone.now() < until


def accepted(secret: str, previous: str, until: datetime | None) -> list[str]:
    return [secret, previous] if overlaps(until) else [secret]
