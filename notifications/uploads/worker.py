"""The drain that checks and runs uploads: a batch for each tenant in turn."""

from datetime import timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import APIException, ValidationError

from channels_app.sender import log_fault
from notifications.drains import Drain
from notifications.models import Upload
from notifications.models.uploads import UploadStatus
from notifications.shutdown import stopping
from notifications.sql import dialect
from notifications.uploads import checking, control, running
from notifications.uploads.reading import Unreadable
from tenants.api.problems import describe

MOST_OPEN_FILES = 16
KEPT_UNSTARTED = timedelta(days=7)


def _busy() -> QuerySet[Upload]:
    held = Q(tenant__suspended=True, status=UploadStatus.RUNNING)
    return Upload.objects.filter(turn_at__isnull=False).exclude(held)


def ring_if_busy() -> None:
    if _busy().exists():
        control.ring()


def expire_unstarted() -> None:
    old = timezone.now() - KEPT_UNSTARTED
    for upload in Upload.objects.filter(status=UploadStatus.CHECKED, created_at__lt=old):
        control.fail(upload, f"It was not started within {KEPT_UNSTARTED.days} days.")


class Uploader(Drain):
    def __init__(self) -> None:
        super().__init__(control.QUEUE)
        self.checks: dict[UUID, checking.Check] = {}

    def turn(self) -> bool:
        uploads = [] if stopping.is_set() else list(_busy().order_by("turn_at"))
        positions = {u.pk: u.checked_to for u in uploads if u.status == UploadStatus.CHECKING}
        for upload_id, check in list(self.checks.items()):
            if positions.get(upload_id) != check.position:
                self._let_go(upload_id)
        served = set()
        for upload in uploads:
            if upload.tenant_id not in served and not stopping.is_set() and self._tried(upload):
                served.add(upload.tenant_id)
        return bool(served)

    def _tried(self, upload: Upload) -> bool:
        """One upload's fault fails that upload, and not the queue."""
        try:
            is_checking = upload.status == UploadStatus.CHECKING
            return self._check(upload) if is_checking else running.step(upload.pk)
        except (OperationalError, InterfaceError):
            raise
        except ValidationError as error:
            detail = describe(error)
        except (Unreadable, APIException) as error:
            detail = str(error)
        except Exception as error:
            log_fault(f"Upload {upload.pk}", error)
            detail = f"The upload failed unexpectedly ({type(error).__name__})."
        control.fail(upload, detail)
        return False

    def _check(self, upload: Upload) -> bool:
        if upload.pk not in self.checks:
            if not (self._has_room(upload) and checking.claim(upload)):
                return False
            self.checks[upload.pk] = checking.Check(upload)
        goes_on = False
        try:
            goes_on = self.checks[upload.pk].step()
        finally:
            if not goes_on:
                self.checks.pop(upload.pk).close()
        return True

    def _has_room(self, upload: Upload) -> bool:
        """Two files a tenant, so that a small one need not wait for a large one."""
        tenants = [check.upload.tenant_id for check in self.checks.values()]
        return len(tenants) < MOST_OPEN_FILES and tenants.count(upload.tenant_id) < 2

    def _let_go(self, upload_id: UUID) -> None:
        """Close a file; if nobody else has moved it on, they need not wait for the lease."""
        check = self.checks.pop(upload_id)
        check.close()
        with dialect.writing():
            here = Upload.objects.filter(pk=upload_id, checked_to=check.position)
            here.update(lease_until=timezone.now())
