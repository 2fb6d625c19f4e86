"""Daily caps. A claim counts each row that it takes, and rows that are not sent are refunded."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from django.db.models import F, QuerySet
from django.utils import timezone

from channels_app.errors import OutcomeUnknown, SendError
from notifications.delivery.lanes.rate_limit import ordinary_share
from notifications.models import DailyCount, Lane
from notifications.models.lanes import HoldReason
from notifications.sql import daily_caps, dialect
from notifications.states import Priority, Status
from tenants.api.problems import Problem
from tenants.models import Tenant
from tenants.profile import TenantProfile, profile_of

if TYPE_CHECKING:
    from notifications.delivery.worker.claim import LaneBatch
    from notifications.delivery.worker.results import Result


def end_of_day(now: datetime, zone: str) -> datetime:
    local = now.astimezone(ZoneInfo(zone))
    return datetime.combine(local.date() + timedelta(days=1), time(), local.tzinfo)


def apply(
    channel: str, batches: Sequence["LaneBatch"], now: datetime
) -> list[daily_caps.DailyCountRow]:
    """Lock today's count of each capped tenant, and lower the quotas of its lanes to fit."""
    profiles = {
        profile.id: (profile, batch.lane.version)
        for batch in batches
        if channel in (profile := profile_of(batch.lane.tenant_id, batch.lane.version)).daily_caps
    }
    if not profiles:
        return []
    counts = daily_caps.lock(channel, profiles)
    for tenant_id, (profile, version) in profiles.items():
        _refresh(counts[tenant_id], channel, profile, version, now)
    for batch in batches:
        # Rows that only move to another lane are counted there.
        if (count := counts.get(batch.lane.tenant_id)) and not batch.fail_over_to:
            batch.daily_count = count
            batch.quota = min(batch.quota, count.cap - count.used)
    return list(counts.values())


def _refresh(
    count: daily_caps.DailyCountRow,
    channel: str,
    profile: TenantProfile,
    version: int,
    now: datetime,
) -> None:
    cap = profile.daily_caps[channel]
    count.version, count.cap, count.ordinary_cap = version, cap, ordinary_share(cap)
    if count.until <= now:
        count.used, count.alerted_at = 0, None
        count.until = end_of_day(now, profile.timezone)


def take_one(tenant: Tenant, channel: str) -> daily_caps.DailyCountRow | None:
    """Count a test send, or raise if the cap is reached. Returns None if there is no cap."""
    profile = profile_of(tenant.pk, tenant.version)
    if channel not in profile.daily_caps:
        return None
    with dialect.queue_transaction() as now:
        count = daily_caps.lock(channel, [tenant.pk])[tenant.pk]
        _refresh(count, channel, profile, tenant.version, now)
        fits = count.take(Priority.NORMAL)
        daily_caps.save_counts([count])
    if not fits:
        detail = describe(DailyCount.objects.get(pk=count.id))
        raise Problem(429, HoldReason.DAILY_CAP.value, detail)
    return count


def refund_one(count: daily_caps.DailyCountRow, error: SendError | None) -> None:
    if not _may_be_accepted(error):
        with dialect.write_transaction():
            _subtract(count.id, count.until, 1)


def refund_unsent(results: Sequence["Result"]) -> None:
    """Only messages that a provider accepted, or may have accepted, stay counted."""
    unsent = Counter(
        (count.tenant_id, count.id, count.until)
        for result in results
        if result.lane_batch
        and (count := result.lane_batch.daily_count)
        and not _may_be_sent(result)
    )
    for (_, count_id, until), rows in sorted(unsent.items()):
        _subtract(count_id, until, rows)


def _subtract(count_id: int, until: datetime, by: int) -> None:
    DailyCount.objects.filter(pk=count_id, until=until).update(used=F("used") - by)


def _may_be_accepted(error: SendError | None) -> bool:
    return error is None or isinstance(error, OutcomeUnknown)


def _may_be_sent(result: "Result") -> bool:
    if result.outcome:
        return _may_be_accepted(result.error)
    return result.decision.status == Status.DELIVERED


def reached_counts() -> QuerySet[DailyCount]:
    """The counts that hold their lanes now."""
    return DailyCount.objects.filter(
        used__gte=F("ordinary_cap"), until__gt=timezone.now(), version=F("tenant__version")
    )


def reached_count(lane: Lane, priority: int) -> DailyCount | None:
    """Today's count, if it has reached the cap for the lane's deliveries of this priority."""
    tenant = lane.tenant
    if (cap := tenant.daily_caps.get(lane.channel)) is None:
        return None
    limit = cap if priority == Priority.URGENT else ordinary_share(cap)
    for count in tenant.daily_counts.all():
        if count.channel == lane.channel and count.used >= limit and count.until > timezone.now():
            return count
    return None


def describe(count: DailyCount) -> str:
    zone = count.tenant.timezone
    reserve = ", and the rest is kept for urgent messages" if count.used < count.cap else ""
    return (
        f"{count.used:,} of the daily cap of {count.cap:,} on {count.channel} are used{reserve}. "
        f"The count starts again on {count.until.astimezone(ZoneInfo(zone)):%Y-%m-%d at %H:%M} "
        f"in {zone}."
    )
