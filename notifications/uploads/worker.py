"""The drain that checks and processes uploads, round robin: one batch for each tenant."""

from datetime import timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import APIException, ValidationError

from channels_app.transport.sender import log_exception
from notifications.models import Upload
from notifications.models.uploads import UploadStatus
from notifications.queue.drains import Drain
from notifications.queue.shutdown import stopping
from notifications.sql import dialect
from notifications.uploads import checking, lifecycle, processing
from notifications.uploads.reading import BadFile
from tenants.api.problems import first_error_message

MAX_OPEN_FILES = 16
MAX_UNSTARTED_AGE = timedelta(days=7)


def active_uploads() -> QuerySet[Upload]:
    suspended = Q(tenant__suspended=True, status=UploadStatus.RUNNING)
    return Upload.objects.filter(turn_at__isnull=False).exclude(suspended)


def expire_unstarted() -> None:
    cutoff = timezone.now() - MAX_UNSTARTED_AGE
    for upload in Upload.objects.filter(status=UploadStatus.CHECKED, created_at__lt=cutoff):
        lifecycle.fail(upload, f"It was not started within {MAX_UNSTARTED_AGE.days} days.")


class UploadWorker(Drain):
    def __init__(self) -> None:
        super().__init__(lifecycle.QUEUE)
        self.checks: dict[UUID, checking.FileCheck] = {}

    def run_once(self) -> bool:
        uploads = [] if stopping.is_set() else list(active_uploads().order_by("turn_at"))
        positions = {u.pk: u.checked_to for u in uploads if u.status == UploadStatus.CHECKING}
        for upload_id, check in list(self.checks.items()):
            if positions.get(upload_id) != check.position:
                self._release(upload_id)
        served = set()
        for upload in uploads:
            if upload.tenant_id not in served and not stopping.is_set() and self._run_batch(upload):
                served.add(upload.tenant_id)
        return bool(served)

    def _run_batch(self, upload: Upload) -> bool:
        """Returns whether it did any work. An error fails this upload, and not the queue."""
        try:
            is_checking = upload.status == UploadStatus.CHECKING
            return self._check(upload) if is_checking else processing.run_batch(upload.pk)
        except (OperationalError, InterfaceError):
            raise
        except ValidationError as error:
            detail = first_error_message(error)
        except (BadFile, APIException) as error:
            detail = str(error)
        except Exception as error:
            log_exception(f"Upload {upload.pk}", error)
            detail = f"The upload failed unexpectedly ({type(error).__name__})."
        lifecycle.fail(upload, detail)
        return False

    def _check(self, upload: Upload) -> bool:
        if upload.pk not in self.checks:
            if not (self._can_open(upload) and checking.claim(upload)):
                return False
            self.checks[upload.pk] = checking.FileCheck(upload)
        keep_open = False
        try:
            keep_open = self.checks[upload.pk].run_batch()
        finally:
            if not keep_open:
                self.checks.pop(upload.pk).close()
        return True

    def _can_open(self, upload: Upload) -> bool:
        """Allows two files for each tenant, so that a small file need not wait for a large one."""
        tenants = [check.upload.tenant_id for check in self.checks.values()]
        return len(tenants) < MAX_OPEN_FILES and tenants.count(upload.tenant_id) < 2

    def _release(self, upload_id: UUID) -> None:
        """Closes a file and ends its lease, unless another worker has taken the file over."""
        check = self.checks.pop(upload_id)
        check.close()
        with dialect.write_transaction():
            unchanged = Upload.objects.filter(pk=upload_id, checked_to=check.position)
            unchanged.update(lease_until=timezone.now())
