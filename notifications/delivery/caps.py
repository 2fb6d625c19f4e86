"""Daily caps. A claim counts each row that it takes, and what was not sent is given back."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from django.db.models import F, QuerySet
from django.utils import timezone

from channels_app.errors import OutcomeUnknown, SendError
from notifications.models import DailyCount, Lane
from notifications.sql import caps, dialect
from notifications.states import Priority, Status
from tenants.api.problems import Problem
from tenants.models import Tenant
from tenants.profile import Profile, profile_of

if TYPE_CHECKING:
    from notifications.delivery.claim import Turn
    from notifications.delivery.results import Result

REASON = "daily_cap"
# One in this many is kept for urgent messages.
RESERVE = 10


def ordinary_share(cap: int) -> int:
    """The reserve is rounded up, but is never the whole cap."""
    return max(cap * (RESERVE - 1) // RESERVE, min(cap, 1))


def end_of_day(now: datetime, zone: str) -> datetime:
    local = now.astimezone(ZoneInfo(zone))
    return datetime.combine(local.date() + timedelta(days=1), time(), local.tzinfo)


def apply(channel: str, turns: Sequence["Turn"], now: datetime) -> list[caps.Count]:
    """Give each capped turn its tenant's count, locked and up to date."""
    profiles = {
        profile.id: (profile, turn.lane.version)
        for turn in turns
        if channel in (profile := profile_of(turn.lane.tenant_id, turn.lane.version)).daily_caps
    }
    if not profiles:
        return []
    counts = caps.lock(channel, profiles)
    for tenant_id, (profile, version) in profiles.items():
        _bring_up_to_date(counts[tenant_id], channel, profile, version, now)
    for turn in turns:
        # Rows that only move to another lane are counted there.
        if turn.lane.tenant_id in counts and not turn.divert_to:
            turn.cap = counts[turn.lane.tenant_id]
            turn.quota = min(turn.quota, turn.cap.cap - turn.cap.used)
    return list(counts.values())


def _bring_up_to_date(
    count: caps.Count, channel: str, profile: Profile, version: int, now: datetime
) -> None:
    cap = profile.daily_caps[channel]
    count.version, count.cap, count.ordinary_cap = version, cap, ordinary_share(cap)
    if count.until <= now:
        count.used, count.alerted_at = 0, None
        count.until = end_of_day(now, profile.timezone)


def take_one(tenant: Tenant, channel: str) -> caps.Count | None:
    """Count a send that is no delivery, or refuse it. None if the channel has no cap."""
    profile = profile_of(tenant.pk, tenant.version)
    if channel not in profile.daily_caps:
        return None
    with dialect.working() as now:
        count = caps.lock(channel, [tenant.pk])[tenant.pk]
        _bring_up_to_date(count, channel, profile, tenant.version, now)
        fits = count.take(Priority.NORMAL)
        caps.save_counts([count])
    if not fits:
        raise Problem(429, REASON, describe(DailyCount.objects.get(pk=count.id)))
    return count


def give_back_one(count: caps.Count, error: SendError | None) -> None:
    if not _may_have_been_taken(error):
        with dialect.writing():
            _lower(count.id, count.until, 1)


def give_back(results: Sequence["Result"]) -> None:
    """Only what a provider took, or may have taken, stays counted."""
    unsent = Counter(
        (cap.tenant_id, cap.id, cap.until)
        for result in results
        if result.turn and (cap := result.turn.cap) and not _may_have_gone(result)
    )
    for (_, count_id, until), rows in sorted(unsent.items()):
        _lower(count_id, until, rows)


def _lower(count_id: int, until: datetime, by: int) -> None:
    DailyCount.objects.filter(pk=count_id, until=until).update(used=F("used") - by)


def _may_have_been_taken(error: SendError | None) -> bool:
    return error is None or isinstance(error, OutcomeUnknown)


def _may_have_gone(result: "Result") -> bool:
    if result.outcome:
        return _may_have_been_taken(result.error)
    return result.status == Status.DELIVERED


def full() -> QuerySet[DailyCount]:
    """The counts that hold their lanes now."""
    return DailyCount.objects.filter(
        used__gte=F("ordinary_cap"), until__gt=timezone.now(), version=F("tenant__version")
    )


def hold_of(lane: Lane, priority: int = Priority.NORMAL) -> tuple[str, str] | None:
    """Why the cap holds the lane's rows of this priority, if it does."""
    tenant = lane.tenant
    if (cap := tenant.daily_caps.get(lane.channel)) is None:
        return None
    most = cap if priority == Priority.URGENT else ordinary_share(cap)
    for count in tenant.daily_counts.all():
        if count.channel == lane.channel and count.used >= most and count.until > timezone.now():
            return REASON, describe(count)
    return None


def describe(count: DailyCount) -> str:
    zone = count.tenant.timezone
    reserve = ", and the rest is kept for urgent messages" if count.used < count.cap else ""
    return (
        f"{count.used:,} of the daily cap of {count.cap:,} on {count.channel} are used{reserve}. "
        f"The count starts again on {count.until.astimezone(ZoneInfo(zone)):%Y-%m-%d at %H:%M} "
        f"in {zone}."
    )
