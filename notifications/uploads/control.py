"""What people do to an upload: make it, start it, cancel it. The API and the admin share these."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from notifications import doorbell
from notifications.models import Upload, UploadRow
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.sql import dialect
from notifications.uploads import running, sends
from tenants.api.problems import Problem
from tenants.profile import profile_of
from tenants.writes import Author, audit

QUEUE = "uploads"
PIECE_BYTES = 1024 * 1024
# A cancel works for this long itself, and leaves the rest to the workers.
CANCEL_SECONDS = 2


def create(tenant_id: int, given: Mapping[str, Any], author: Author) -> Upload:
    """Takes what NewUploadSerializer validated."""
    options = {name: value for name, value in given.items() if value not in (None, "")}
    file, kind = options.pop("file"), options.pop("kind")
    profile = profile_of(tenant_id, sends.version_of(tenant_id))
    options.setdefault("phone_region", profile.phone_region)
    pin = sends.current_pin(tenant_id, options) if kind == UploadKind.SEND else {}
    with dialect.working() as now:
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
        transaction.on_commit(ring)
    upload.refresh_from_db()
    return upload


def start(upload: Upload, author: Author, *, skip_bad_rows: bool) -> None:
    """Starting twice is starting once."""
    with _changing(upload):
        if upload.status in (UploadStatus.RUNNING, UploadStatus.DONE):
            return
        _refuse_unready(upload, skip_bad_rows)
        upload.status, upload.turn_at = UploadStatus.RUNNING, timezone.now()
        audit(author, "started", upload)


def _refuse_unready(upload: Upload, skip_bad_rows: bool) -> None:
    if upload.status != UploadStatus.CHECKED:
        detail = f"Only a checked upload can start; this one's status is {upload.status}."
        raise Problem(409, "not_checked", detail)
    if upload.bad == upload.rows:
        raise Problem(409, "bad_rows", "Every row is bad. Mend the file and upload it again.")
    if upload.bad and not skip_bad_rows:
        detail = f"The file has bad rows ({upload.bad:,}). Mend them, or choose to skip bad rows."
        raise Problem(409, "bad_rows", detail)
    is_send = upload.kind == UploadKind.SEND
    if is_send and sends.current_pin(upload.tenant_id, upload.options) != upload.pin:
        detail = "The template has changed since the rows were checked. Upload the file again."
        raise Problem(409, "template_changed", detail)


def cancel(upload: Upload, author: Author) -> None:
    """A send that is done can be cancelled too: its messages may still be waiting."""
    with _changing(upload):
        if upload.status in (UploadStatus.CANCELLING, UploadStatus.CANCELLED):
            return
        if not can_cancel(upload):
            raise Problem(409, "ended", "This upload has ended, and there is nothing to stop.")
        _stop(upload, UploadStatus.CANCELLING)
        audit(author, "cancelled", upload)
    deadline = time.monotonic() + CANCEL_SECONDS
    while time.monotonic() < deadline and running.step(upload.pk):
        pass
    upload.refresh_from_db()


def can_cancel(upload: Upload) -> bool:
    if upload.status in (UploadStatus.DONE, UploadStatus.FAILED):
        return upload.batches.exists()
    return upload.status not in (UploadStatus.CANCELLING, UploadStatus.CANCELLED)


def fail(upload: Upload, detail: str) -> None:
    """Unless it has moved on since it was read."""
    seen = upload.status
    with _changing(upload):
        if upload.status == seen:
            _stop(upload, UploadStatus.FAILED)
            upload.detail, upload.ended_at = detail, timezone.now()


def bad_rows(upload: Upload) -> QuerySet[UploadRow]:
    return UploadRow.objects.filter(upload=upload, errors__isnull=False).order_by("number")


def ring() -> None:
    doorbell.ring(QUEUE)


def _stop(upload: Upload, status: UploadStatus) -> None:
    upload.status, upload.turn_at, upload.lease_until = status, timezone.now(), None
    upload.pieces.all().delete()


@contextmanager
def _changing(upload: Upload) -> Iterator[None]:
    """Waits for a worker that is in the middle of a batch."""
    with dialect.writing():
        upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
        yield
        upload.save()
        transaction.on_commit(ring)
