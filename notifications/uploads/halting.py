"""Cancelling a large send takes a while. Meanwhile none of its messages may start."""

from datetime import datetime
from functools import lru_cache

from notifications.models import Upload
from notifications.models.uploads import UploadStatus

# A halted delivery is put back for this long, and the cancel finds it there.
WAIT_SECONDS = 600


@lru_cache(64)
def is_halted(upload_id: str, claimed_at: datetime) -> bool:
    """Asked of the database once for each claim."""
    return Upload.objects.filter(pk=upload_id, status=UploadStatus.CANCELLING).exists()
