"""Processes or cancels a checked upload. Each batch is one transaction that locks the upload."""

from datetime import datetime
from typing import Any
from uuid import UUID

from notifications.models import Upload, UploadRow
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.sql import dialect
from notifications.uploads import imports, sends

BATCH_SIZE = 500
DISCARD_BATCH_SIZE = 10_000


def run_batch(upload_id: UUID) -> bool:
    """Returns False if the upload has nothing to do now, or another worker has locked it."""
    active = Upload.objects.filter(pk=upload_id, turn_at__isnull=False)
    with dialect.queue_transaction() as now:
        unlocked = active.exclude(status=UploadStatus.CHECKING).select_for_update(skip_locked=True)
        if not (upload := unlocked.first()):
            return False
        upload.turn_at, progressed = now, True
        if upload.status == UploadStatus.RUNNING:
            _process(upload, now)
        elif upload.status == UploadStatus.CANCELLING:
            progressed = _cancel(upload, now)
        else:
            _discard_rows(upload)
        upload.save()
    return progressed


def _process(upload: Upload, now: datetime) -> None:
    if values := _pop_rows(upload, BATCH_SIZE):
        if upload.kind == UploadKind.IMPORT:
            imports.store(upload, values, now)
        else:
            sends.queue_sends(upload, values)
        upload.processed += len(values)
    if upload.processed_to == upload.checked_to:
        upload.status, upload.ended_at, upload.turn_at = UploadStatus.DONE, now, None


def _cancel(upload: Upload, now: datetime) -> bool:
    """Cancels one batch of events. Returns False if each still has an unfinished message."""
    if not (batch := upload.batches.order_by("pk").first()):
        _end_cancel(upload, now)
        return True
    stopped, unfinished = sends.cancel(batch.event_ids)
    upload.cancelled += stopped
    batch.delete()
    if unfinished:
        upload.batches.create(event_ids=unfinished)
    return len(unfinished) < len(batch.event_ids)


def _end_cancel(upload: Upload, now: datetime) -> None:
    """An upload that had already ended gets its status back if the cancel stopped nothing."""
    if upload.cancelled or not upload.ended_at:
        upload.status, upload.ended_at = UploadStatus.CANCELLED, now
    else:
        upload.status = UploadStatus.FAILED if upload.detail else UploadStatus.DONE


def _discard_rows(upload: Upload) -> None:
    """Deletes the rows that a cancelled or failed upload will never use."""
    _pop_rows(upload, DISCARD_BATCH_SIZE, read=False)
    if upload.processed_to == upload.checked_to:
        upload.turn_at = None


def _pop_rows(upload: Upload, count: int, *, read: bool = True) -> list[Any]:
    """Deletes the good rows among the next `count` row numbers, and returns their values."""
    first = upload.processed_to + 1
    upload.processed_to = min(upload.processed_to + count, upload.checked_to)
    rows = UploadRow.objects.filter(
        upload=upload, number__range=(first, upload.processed_to), errors__isnull=True
    )
    values = list(rows.order_by("number").values_list("value", flat=True)) if read else []
    rows.delete()
    return values
