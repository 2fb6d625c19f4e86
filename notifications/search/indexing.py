"""Updates the search index in batches, in the background, so that it does not slow delivery.

A `SearchNote` lists notifications to index. It is committed with the change to them, and deleted
in the transaction that indexes them, so neither a crash nor the order of commits can lose one.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet, Sum
from django.utils import timezone
from msgspec import Struct

from notifications.models import SearchNote
from notifications.queue.shutdown import stopping
from notifications.search import blocks, sql
from notifications.search.entries import entries_for
from notifications.sql import dialect
from notifications.sql.deliveries import NotificationRow

BATCH_SIZE = 2000
MAX_IDS_PER_NOTE = 250
# How many notifications a search indexes itself before it runs.
CATCH_UP_BATCH_SIZE = 500
# Most notifications are sent within this time, and so are indexed only once.
INDEX_DELAY = timedelta(seconds=10)
# Above this rate, indexing waits for up to MAX_LAG, so that a burst of messages is sent first.
BURST_SENDS_PER_SECOND = 500
MAX_LAG = timedelta(minutes=5)


class NoteRow(Struct):
    tenant_id: int
    ids: str
    size: int
    if_missing: bool
    due_at: datetime


def queue_changed(notifications: Iterable[tuple[int, UUID]]) -> None:
    """Queues notifications for reindexing. Each is a pair of a tenant id and a notification id."""
    _write_notes(notifications, False, timezone.now())


def queue_routed(notifications: Iterable[NotificationRow]) -> None:
    """Queues new notifications as they are stored, because some are sent much later, or never."""
    pairs = ((row.tenant_id, row.id) for row in notifications)
    _write_notes(pairs, True, timezone.now() + INDEX_DELAY)


def _write_notes(pairs: Iterable[tuple[int, UUID]], if_missing: bool, due_at: datetime) -> None:
    by_tenant = defaultdict(list)
    for tenant_id, notification_id in pairs:
        by_tenant[tenant_id].append(sql.format_id(notification_id))
    notes = []
    for tenant_id, ids in by_tenant.items():
        for start in range(0, len(ids), MAX_IDS_PER_NOTE):
            batch = ids[start : start + MAX_IDS_PER_NOTE]
            notes.append(NoteRow(tenant_id, " ".join(batch), len(batch), if_missing, due_at))
    dialect.insert(SearchNote, notes)


def due_notes(now: datetime) -> QuerySet[SearchNote]:
    return SearchNote.objects.filter(due_at__lte=now)


def index_due() -> None:
    while not stopping.is_set():
        now = timezone.now()
        due = due_notes(now - MAX_LAG if _is_burst(now) else now)
        if not _index(due.order_by("due_at"), BATCH_SIZE):
            return


def _is_burst(now: datetime) -> bool:
    last_second = (now - timedelta(seconds=1), now)
    latest = SearchNote.objects.filter(due_at__range=last_second, if_missing=False)
    return (latest.aggregate(total=Sum("size"))["total"] or 0) > BURST_SENDS_PER_SECOND


def catch_up(tenant_id: int) -> None:
    """Indexes a tenant's latest changes now, so that its search does not wait for a worker."""
    _index(SearchNote.objects.filter(tenant_id=tenant_id).order_by("-pk"), CATCH_UP_BATCH_SIZE)


def remove_from_index(notification_ids: Iterable[UUID]) -> None:
    """Removes notifications from the index. Call it in the transaction that deletes them."""
    ids = list(map(sql.format_id, notification_ids))
    with dialect.write_transaction():
        sql.lock_index(wait=True)
        for start in range(0, len(ids), BATCH_SIZE):
            blocks.replace(sql.entries(ids[start : start + BATCH_SIZE], with_words=False), [])


def _index(notes: QuerySet[SearchNote], limit: int) -> bool:
    """Indexes about `limit` notifications. False if there are none, or the index is locked."""
    if not notes.exists():
        return False
    with dialect.queue_transaction():
        if not sql.lock_index(wait=False):
            return False
        taken = SearchNote.objects.filter(pk__in=_first_note_ids(notes, limit))
        changed: set[str] = set()
        routed: set[str] = set()
        for ids, if_missing in taken.values_list("ids", "if_missing"):
            (routed if if_missing else changed).update(ids.split())
        if routed := routed - changed:
            routed -= {entry.id for entry in sql.entries(sorted(routed), with_words=False)}
        _reindex(sorted(changed | routed))
        taken.delete()
    return True


def _first_note_ids(notes: QuerySet[SearchNote], limit: int) -> list[int]:
    taken = []
    for note_id, size in notes.values_list("pk", "size")[:limit]:
        taken.append(note_id)
        if (limit := limit - size) <= 0:
            break
    return taken


def _reindex(ids: list[str]) -> None:
    old = {entry.id: entry for entry in sql.entries(ids)}
    new = [e for e in entries_for(ids) if e.id not in old or old[e.id].words != e.words]
    blocks.replace([old[entry.id] for entry in new if entry.id in old], new)
