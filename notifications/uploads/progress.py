"""What has become of the messages of an upload that sends a template.

Its events and deliveries name the upload, so each query here reads only an index.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from notifications.models import Delivery, Event, Upload
from notifications.models.uploads import UploadStatus
from notifications.states import OPEN, EventStatus, Status
from notifications.stats.rollups import FAILED_STATUSES, SENT_STATUSES


@dataclass(frozen=True, slots=True)
class SendCounts:
    sent: int
    failed: int
    skipped: int
    cancelled: int
    waiting: int
    # The rows among `waiting` and among `failed` that have no delivery.
    unrouted: int
    unroutable: int

    @property
    def total(self) -> int:
        return self.sent + self.failed + self.skipped + self.cancelled + self.waiting


def counts_of(upload: Upload) -> SendCounts:
    # Read in the order in which a row moves, so that none is missed on its way.
    is_queueing = upload.status == UploadStatus.RUNNING
    unqueued = upload.rows - upload.bad - upload.processed if is_queueing else 0
    statuses = (EventStatus.RECEIVED, EventStatus.FAILED)
    events = _count_by_status(Event.objects.filter(upload=upload, status__in=statuses))
    deliveries = _count_by_status(Delivery.objects.filter(upload=upload))
    unrouted, unroutable = unqueued + events[EventStatus.RECEIVED], events[EventStatus.FAILED]
    return SendCounts(
        sent=sum(deliveries[status] for status in SENT_STATUSES),
        failed=sum(deliveries[status] for status in FAILED_STATUSES) + unroutable,
        skipped=deliveries[Status.SKIPPED],
        cancelled=deliveries[Status.CANCELLED],
        waiting=sum(deliveries[status] for status in OPEN) + unrouted,
        unrouted=unrouted,
        unroutable=unroutable,
    )


def _count_by_status(rows: QuerySet[Any]) -> Counter[str]:
    return Counter(dict(rows.values_list("status").annotate(count=Count("*"))))


def with_outcomes(uploads: QuerySet[Upload]) -> QuerySet[Any]:
    """Adds whether each upload has messages that wait, that were sent and that ended unsent."""

    def has(model: Any, *statuses: str) -> Q:
        # In the index's order. For EXISTS, PostgreSQL expects an early match and scans the table.
        rows = model.objects.filter(upload=OuterRef("pk"), status__in=statuses)
        return Q(IsNull(Subquery(rows.order_by("status", "pk").values("status")[:1]), False))

    unsent = (*FAILED_STATUSES, Status.SKIPPED, Status.CANCELLED)
    return uploads.annotate(
        has_waiting=has(Event, EventStatus.RECEIVED) | has(Delivery, *OPEN),
        has_sent=has(Delivery, *SENT_STATUSES),
        has_unsent=has(Event, EventStatus.FAILED, EventStatus.CANCELLED) | has(Delivery, *unsent),
    )
