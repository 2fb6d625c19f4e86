"""Deletes what has been finished for longer than its tenant's `retention_days`."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from notifications.console.data import purge
from notifications.models import DigestEntry, Event, Notification, Upload, UploadRow
from notifications.shutdown import stopping
from notifications.sql import dialect
from tenants.models import Tenant

# Between transactions, so that intake and delivery get their turn. SQLite has one writer at a time.
PAUSE_SECONDS = 0.01 if dialect.POSTGRES else 0.05


def prune() -> None:
    """Tenants take turns, one small transaction each."""
    limited = Tenant.objects.filter(retention_days__isnull=False)
    turns = deque((pk, days, _steps(pk, days)) for pk, days in _periods(limited))
    while turns and not stopping.is_set():
        tenant_id, days, steps = turn = turns.popleft()
        # Someone who has mistyped the period can still stop the pruning.
        if limited.filter(pk=tenant_id, retention_days=days).exists() and next(steps, False):
            turns.append(turn)
            stopping.wait(PAUSE_SECONDS)


def _periods(tenants: QuerySet[Tenant]) -> list[tuple[int, int]]:
    return [(pk, days) for pk, days in tenants.values_list("pk", "retention_days") if days]


def _steps(tenant_id: int, days: int) -> Iterator[bool]:
    cutoff = timezone.now() - timedelta(days=days)
    for ids in _older_than(tenant_id, cutoff):
        while _prune_some(tenant_id, ids, cutoff):
            yield True
        yield True
    for upload in list(Upload.objects.filter(tenant=tenant_id, ended_at__lt=cutoff, turn_at=None)):
        yield from _prune_upload(upload)


def _older_than(tenant_id: int, cutoff: datetime) -> Iterator[list[UUID]]:
    """Ids grow with time, so the walk ends at the first batch that has nothing old."""
    rows = Event.objects.filter(tenant=tenant_id).order_by("pk").values_list("pk", "created_at")
    after = UUID(int=0)
    while ids := [pk for pk, at in rows.filter(pk__gt=after)[: purge.BATCH] if at < cutoff]:
        yield ids
        after = ids[-1]


def _prunable(ids: list[UUID], cutoff: datetime) -> list[UUID]:
    busy = purge.IS_OPEN | Q(ended_at__gte=cutoff)
    # A digest goes with the event that opened it, and later steps of the others may ask about it.
    still_joined = DigestEntry.objects.filter(delivery__event=OuterRef("pk")).filter(
        ~Exists(purge.finished(Event.objects.filter(pk=OuterRef("event")), busy))
    )
    events = purge.finished(Event.objects.filter(pk__in=ids), busy).exclude(send_at__gte=cutoff)
    return list(events.filter(~Exists(still_joined)).values_list("pk", flat=True))


def _prune_some(tenant_id: int, ids: list[UUID], cutoff: datetime) -> bool:
    """One batch of these events' notifications, or else the events; say whether more remains."""
    with dialect.working():
        if not (ids := _prunable(ids, cutoff)):
            return False
        rows = Notification.objects.filter(event__in=ids).values_list("pk", flat=True)
        if notifications := list(rows[: purge.BATCH]):
            # A replay may have come since they were chosen.
            purge.delete_notifications(tenant_id, notifications, even_open=False)
            return True
        purge.delete(Event, ids)
    return False


def _prune_upload(upload: Upload) -> Iterator[bool]:
    """It stays as long as any of its events, which can be cancelled through it."""
    for batch in list(upload.batches.values_list("pk", flat=True)):
        for ids in upload.batches.filter(pk=batch).values_list("event_ids", flat=True):
            if Event.objects.filter(pk__in=ids).exists():
                return
    rows = UploadRow.objects.filter(upload=upload)
    while ids := list(rows.values_list("pk", flat=True)[: purge.BATCH]):
        with dialect.writing():
            UploadRow.objects.filter(pk__in=ids).delete()
        yield True
    with dialect.writing():
        upload.delete()
    yield True
