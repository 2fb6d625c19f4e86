"""Deletes events and uploads that ended more than their tenant's `retention_days` ago."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from notifications.models import (
    DigestEntry,
    Event,
    Notification,
    SkippedRecipient,
    Upload,
    UploadRow,
)
from notifications.privacy import purge
from notifications.queue.shutdown import stopping
from notifications.sql import dialect
from tenants.models import Tenant

# A pause between transactions lets intake and delivery write. SQLite has one writer at a time.
PAUSE_SECONDS = 0.01 if dialect.POSTGRES else 0.05


def prune() -> None:
    """Prunes all tenants in round-robin order, one small transaction per turn."""
    limited = Tenant.objects.filter(retention_days__isnull=False)
    periods = limited.values_list("pk", "retention_days")
    turns = deque((pk, days, _prune_tenant(pk, days)) for pk, days in periods if days)
    while turns and not stopping.is_set():
        tenant_id, days, steps = turn = turns.popleft()
        # Checked on every turn, so that correcting a mistyped period stops the pruning.
        if limited.filter(pk=tenant_id, retention_days=days).exists() and next(steps, False):
            turns.append(turn)
            stopping.wait(PAUSE_SECONDS)


def _prune_tenant(tenant_id: int, days: int) -> Iterator[bool]:
    """Yields after each transaction."""
    cutoff = timezone.now() - timedelta(days=days)
    for ids in _old_event_ids(tenant_id, cutoff):
        while _prune_batch(tenant_id, ids, cutoff):
            yield True
        yield True
    for upload in list(Upload.objects.filter(tenant=tenant_id, ended_at__lt=cutoff, turn_at=None)):
        yield from _prune_upload(upload)


def _old_event_ids(tenant_id: int, cutoff: datetime) -> Iterator[list[UUID]]:
    """Yields batches of old event ids. Ids grow with time, so it stops at a batch with none."""
    rows = Event.objects.filter(tenant=tenant_id).order_by("pk").values_list("pk", "created_at")
    after = UUID(int=0)
    while ids := [pk for pk, at in rows.filter(pk__gt=after)[: purge.BATCH_SIZE] if at < cutoff]:
        yield ids
        after = ids[-1]


def _filter_prunable(ids: list[UUID], cutoff: datetime) -> list[UUID]:
    busy = purge.IS_OPEN | Q(ended_at__gte=cutoff)
    # A digest is deleted with the event that opened it, but its other events may still need it.
    still_joined = DigestEntry.objects.filter(delivery__event=OuterRef("pk")).filter(
        ~Exists(purge.filter_finished(Event.objects.filter(pk=OuterRef("event")), busy))
    )
    events = purge.filter_finished(Event.objects.filter(pk__in=ids), busy)
    events = events.exclude(send_at__gte=cutoff).filter(~Exists(still_joined))
    return list(events.values_list("pk", flat=True))


def _prune_batch(tenant_id: int, ids: list[UUID], cutoff: datetime) -> bool:
    """Deletes a batch of the events' rows or, if none is left, the events. True if more remains."""
    with dialect.queue_transaction():
        if not (ids := _filter_prunable(ids, cutoff)):
            return False
        rows = Notification.objects.filter(event__in=ids).values_list("pk", flat=True)
        if notifications := list(rows[: purge.BATCH_SIZE]):
            # A replay may have reopened a delivery since the events were selected.
            purge.delete_notifications(tenant_id, notifications, include_open=False)
            return True
        skipped = SkippedRecipient.objects.filter(event__in=ids).values_list("pk", flat=True)
        if batch := list(skipped[: purge.BATCH_SIZE]):
            purge.delete(SkippedRecipient, batch)
            return True
        purge.delete(Event, ids)
    return False


def _prune_upload(upload: Upload) -> Iterator[bool]:
    """Deletes an upload once its events are gone. Until then it is needed to cancel them."""
    for batch in list(upload.batches.values_list("pk", flat=True)):
        for ids in upload.batches.filter(pk=batch).values_list("event_ids", flat=True):
            if Event.objects.filter(pk__in=ids).exists():
                return
    rows = UploadRow.objects.filter(upload=upload)
    while ids := list(rows.values_list("pk", flat=True)[: purge.BATCH_SIZE]):
        with dialect.write_transaction():
            UploadRow.objects.filter(pk__in=ids).delete()
        yield True
    with dialect.write_transaction():
        upload.delete()
    yield True
