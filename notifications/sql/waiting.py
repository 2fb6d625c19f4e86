"""What is waiting to be done, asked in one statement, so that an idle install does little.

Each kind is one index probe. It may say yes too often, but never too seldom.
"""

from datetime import datetime
from enum import Enum

from notifications.sql.dialect import run


class Waiting(Enum):
    EVENTS = "event WHERE status = 'received'"
    EXPANSIONS = "expansion"
    DIGEST_ENTRIES = "digestentry WHERE delivery_id IS NULL AND joins_at <= %(now)s"
    UPLOADS = "upload WHERE turn_at IS NOT NULL"
    LEASES = "delivery WHERE status = 'sending' AND lease_until < %(now)s"
    RECEIPTS = "receipt WHERE due_at <= %(now)s"
    SENSITIVE_DATA = "event WHERE sensitive AND NOT erased"
    SEARCH_NOTES = "searchnote WHERE due_at <= %(now)s"
    BULK_JOBS = "bulkjob WHERE status = 'running'"


_ASK = "SELECT " + ", ".join(f"EXISTS(SELECT 1 FROM notifications_{w.value})" for w in Waiting)


def waiting(now: datetime) -> list[Waiting]:
    (answers,) = run(_ASK, prepare=True, now=now)
    return [kind for kind, found in zip(Waiting, answers, strict=True) if found]
