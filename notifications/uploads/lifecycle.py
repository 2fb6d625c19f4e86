"""Creates, starts, cancels and fails uploads. The API and the admin share these functions."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from notifications.models import Upload, UploadRow
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.queue import wakeup
from notifications.sql import dialect
from notifications.uploads import processing, sends
from tenants.api.problems import Problem
from tenants.profile import profile_of
from tenants.writes import Author, audit

QUEUE = "uploads"
PIECE_BYTES = 1024 * 1024
# A cancel request does the work itself for this long. The workers do the rest.
MAX_CANCEL_SECONDS = 2


def create(tenant_id: int, given: Mapping[str, Any], author: Author) -> Upload:
    """Stores the file for the workers to check. `given` is NewUploadSerializer's validated data."""
    options = {name: value for name, value in given.items() if value not in (None, "")}
    file, kind = options.pop("file"), options.pop("kind")
    profile = profile_of(tenant_id, sends.tenant_version(tenant_id))
    options.setdefault("phone_region", profile.phone_region)
    pin = sends.current_pin(tenant_id, options) if kind == UploadKind.SEND else {}
    with dialect.queue_transaction() as now:
        upload = Upload.objects.create(
            tenant_id=tenant_id,
            kind=kind,
            filename=file.name,
            options=options,
            pin=pin,
            turn_at=now,
        )
        file.seek(0)
        while piece := file.read(PIECE_BYTES):
            upload.pieces.create(content=piece)
        audit(author, "created", upload)
        transaction.on_commit(wake_worker)
    upload.refresh_from_db()
    return upload


def start(upload: Upload, author: Author, *, skip_bad_rows: bool) -> None:
    """Starts a checked upload. A second call does nothing."""
    with _lock_and_save(upload):
        if upload.status in (UploadStatus.RUNNING, UploadStatus.DONE):
            return
        _check_can_start(upload, skip_bad_rows)
        upload.status, upload.turn_at = UploadStatus.RUNNING, timezone.now()
        audit(author, "started", upload)


def _check_can_start(upload: Upload, skip_bad_rows: bool) -> None:
    if upload.status != UploadStatus.CHECKED:
        detail = f"Only a checked upload can start; this one's status is {upload.status}."
        raise Problem(409, "not_checked", detail)
    if upload.bad == upload.rows:
        raise Problem(409, "bad_rows", "Every row is bad. Fix the file and upload it again.")
    if upload.bad and not skip_bad_rows:
        detail = f"The file has bad rows ({upload.bad:,}). Fix them, or choose to skip bad rows."
        raise Problem(409, "bad_rows", detail)
    is_send = upload.kind == UploadKind.SEND
    if is_send and sends.current_pin(upload.tenant_id, upload.options) != upload.pin:
        detail = "The template has changed since the rows were checked. Upload the file again."
        raise Problem(409, "template_changed", detail)


def cancel(upload: Upload, author: Author) -> None:
    """Stops an upload. This works on a send that is done too: its messages may still be waiting."""
    with _lock_and_save(upload):
        if upload.status in (UploadStatus.CANCELLING, UploadStatus.CANCELLED):
            return
        if not can_cancel(upload):
            if upload.kind == UploadKind.SEND and upload.processed:
                return  # An earlier cancel found nothing to stop.
            raise Problem(409, "ended", "This upload has ended, and there is nothing to stop.")
        _stop(upload, UploadStatus.CANCELLING)
        audit(author, "cancelled", upload)
    deadline = time.monotonic() + MAX_CANCEL_SECONDS
    while time.monotonic() < deadline and processing.run_batch(upload.pk):
        pass
    upload.refresh_from_db()


def can_cancel(upload: Upload) -> bool:
    if upload.status in (UploadStatus.DONE, UploadStatus.FAILED):
        return upload.batches.exists()
    return upload.status not in (UploadStatus.CANCELLING, UploadStatus.CANCELLED)


def fail(upload: Upload, detail: str) -> None:
    """Marks the upload as failed, unless its status has changed since it was read."""
    expected = upload.status
    with _lock_and_save(upload):
        if upload.status == expected:
            _stop(upload, UploadStatus.FAILED)
            upload.detail, upload.ended_at = detail, timezone.now()


def bad_rows(upload: Upload) -> QuerySet[UploadRow]:
    return UploadRow.objects.filter(upload=upload, errors__isnull=False).order_by("number")


def wake_worker() -> None:
    wakeup.wake_workers(QUEUE)


def _stop(upload: Upload, status: UploadStatus) -> None:
    upload.status, upload.turn_at, upload.lease_until = status, timezone.now(), None
    upload.pieces.all().delete()


@contextmanager
def _lock_and_save(upload: Upload) -> Iterator[None]:
    """Locks, reloads and then saves the upload. The lock waits for a worker's current batch."""
    with dialect.write_transaction():
        upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
        yield
        upload.save()
        transaction.on_commit(wake_worker)
