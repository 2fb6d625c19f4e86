"""Times of day in a recipient's zone, across midnight and clock changes."""

from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _occurrences(day: datetime, at: time) -> list[datetime]:
    """When the local time is `at` on that day.

    A clock change that repeats the time gives two results. One that skips it still gives one.
    """
    local = day.replace(hour=at.hour, minute=at.minute, second=0, microsecond=0)
    first, second = (local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    return [first, second] if second > first else [first]


def next_time(after: datetime, at: str, zone: str) -> datetime:
    """The next `09:00`, or `monday 09:00`. A time that the clock repeats counts once."""
    weekday, _, clock = at.rpartition(" ")
    today = after.astimezone(ZoneInfo(zone))
    days = (today + timedelta(days=ahead) for ahead in range(-1, 15))
    times = (
        _occurrences(day, time.fromisoformat(clock))[0]
        for day in days
        if weekday in ("", WEEKDAYS[day.weekday()])
    )
    return next(moment for moment in times if moment > after)


def quiet_until(now: datetime, hours: Mapping[str, str], zone: str) -> datetime | None:
    """When the quiet hours end, if `now` is within them."""
    if not hours:
        return None
    start, end = time.fromisoformat(hours["start"]), time.fromisoformat(hours["end"])
    local = now.astimezone(ZoneInfo(zone))
    clock = local.time()
    if not (start <= clock < end if start < end else not end <= clock < start):
        return None
    ends = (m for ahead in range(3) for m in _occurrences(local + timedelta(days=ahead), end))
    return next(moment for moment in ends if moment > now)
