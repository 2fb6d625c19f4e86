"""A turn of an upload that is past its check: one transaction, under the upload's row lock."""

from datetime import datetime
from typing import Any
from uuid import UUID

from notifications.models import Upload, UploadRow
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.sql import dialect
from notifications.uploads import imports, sends

BATCH = 500
SWEEP = 10_000


def step(upload_id: UUID) -> bool:
    """False if it has nothing to do now, or another worker has it in hand."""
    busy = Upload.objects.filter(pk=upload_id, turn_at__isnull=False)
    with dialect.working() as now:
        free = busy.exclude(status=UploadStatus.CHECKING).select_for_update(skip_locked=True)
        if not (upload := free.first()):
            return False
        upload.turn_at, goes_on = now, True
        if upload.status == UploadStatus.RUNNING:
            _process(upload, now)
        elif upload.status == UploadStatus.CANCELLING:
            goes_on = _cancel(upload, now)
        else:
            _sweep(upload)
        upload.save()
    return goes_on


def _process(upload: Upload, now: datetime) -> None:
    if values := _take(upload, BATCH):
        (imports.store if upload.kind == UploadKind.IMPORT else sends.queue)(upload, values, now)
        upload.processed += len(values)
    if upload.processed_to == upload.checked_to:
        upload.status, upload.ended_at, upload.turn_at = UploadStatus.DONE, now, None


def _cancel(upload: Upload, now: datetime) -> bool:
    """False if the turn found only messages that workers have in hand."""
    if not (batch := upload.batches.order_by("pk").first()):
        upload.status, upload.ended_at = UploadStatus.CANCELLED, now
        return True
    stopped, in_hand = sends.cancel(batch.event_ids)
    upload.cancelled += stopped
    batch.delete()
    if in_hand:
        upload.batches.create(event_ids=in_hand)
    return len(in_hand) < len(batch.event_ids)


def _sweep(upload: Upload) -> None:
    """Drop the rows that a cancelled or failed upload will never use."""
    _take(upload, SWEEP, read=False)
    if upload.processed_to == upload.checked_to:
        upload.turn_at = None


def _take(upload: Upload, span: int, *, read: bool = True) -> list[Any]:
    """Remove the good rows among the next `span` row numbers, and answer their values."""
    first = upload.processed_to + 1
    upload.processed_to = min(upload.processed_to + span, upload.checked_to)
    rows = UploadRow.objects.filter(
        upload=upload, number__range=(first, upload.processed_to), errors__isnull=True
    )
    values = list(rows.order_by("number").values_list("value", flat=True)) if read else []
    rows.delete()
    return values
