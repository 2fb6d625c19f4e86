"""Keeps the search index up with notifications, in batches and off the delivery path.

A note commits with the change that it tells of, and is deleted in the transaction that indexes
it, so neither a crash nor the order of commits can lose one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet, Sum
from django.utils import timezone
from msgspec import Struct

from notifications.centre import blocks, sql
from notifications.centre.entries import entries_for
from notifications.delivery.results import Result
from notifications.models import SearchNote
from notifications.shutdown import stopping
from notifications.sql import dialect
from notifications.sql.deliveries import NotificationRow
from notifications.states import Status

BATCH = 2000
NOTE_SIZE = 250
# How much a search indexes for itself before it looks.
CATCH_UP = 500
# Most notifications are sent within this time, and so are indexed only once.
WAIT_FOR_SENDING = timedelta(seconds=10)
# While more than this many are sent in a second, indexing waits, so that a burst leaves first.
RUSH = 500
LONGEST_LAG = timedelta(minutes=5)


class NoteRow(Struct):
    tenant_id: int
    ids: str
    size: int
    if_missing: bool
    due_at: datetime


def note(results: Sequence[Result]) -> None:
    """Called in the transaction that records a batch of results, on every channel."""
    rows = (r.row for r in results if r.content or r.status != Status.PENDING)
    note_changed((row.tenant_id, row.notification_id) for row in rows)


def note_changed(notifications: Iterable[tuple[int, UUID]]) -> None:
    """Have notifications, each given with its tenant's id, indexed afresh."""
    _write_notes(notifications, False, timezone.now())


def note_routed(notifications: Iterable[NotificationRow]) -> None:
    """Called in the transaction that stores them: some will be sent much later, or never."""
    named = ((row.tenant_id, row.id) for row in notifications)
    _write_notes(named, True, timezone.now() + WAIT_FOR_SENDING)


def _write_notes(named: Iterable[tuple[int, UUID]], if_missing: bool, due_at: datetime) -> None:
    by_tenant = defaultdict(list)
    for tenant_id, notification_id in named:
        by_tenant[tenant_id].append(sql.spelled_id(notification_id))
    notes = [
        NoteRow(tenant_id, " ".join(some), len(some), if_missing, due_at)
        for tenant_id, ids in by_tenant.items()
        for start in range(0, len(ids), NOTE_SIZE)
        for some in [ids[start : start + NOTE_SIZE]]
    ]
    dialect.insert(SearchNote, notes)


def index_due() -> None:
    while not stopping.is_set():
        now = timezone.now()
        due = SearchNote.objects.filter(due_at__lte=now - LONGEST_LAG if _is_rush(now) else now)
        if not _index(due.order_by("due_at"), BATCH):
            return


def _is_rush(now: datetime) -> bool:
    latest = SearchNote.objects.filter(
        due_at__range=(now - timedelta(seconds=1), now), if_missing=False
    )
    return (latest.aggregate(total=Sum("size"))["total"] or 0) > RUSH


def catch_up(tenant_id: int) -> None:
    """Index a tenant's latest changes now, so that its search does not wait for a worker."""
    _index(SearchNote.objects.filter(tenant_id=tenant_id).order_by("-pk"), CATCH_UP)


def forget(notification_ids: Iterable[UUID]) -> None:
    """Remove every trace of notifications. Call in the transaction that deletes them."""
    ids = list(map(sql.spelled_id, notification_ids))
    with dialect.writing():
        sql.lock_index(wait=True)
        for start in range(0, len(ids), BATCH):
            blocks.replace(sql.entries(ids[start : start + BATCH], with_words=False), [])


def _index(notes: QuerySet[SearchNote], most: int) -> bool:
    """Index about `most` notifications; answer whether there were any and it was our turn."""
    if not notes.exists():
        return False
    with dialect.working():
        if not sql.lock_index(wait=False):
            return False
        taken = SearchNote.objects.filter(pk__in=_first(notes, most))
        changed: set[str] = set()
        routed: set[str] = set()
        for ids, if_missing in taken.values_list("ids", "if_missing"):
            (routed if if_missing else changed).update(ids.split())
        if routed := routed - changed:
            routed -= {entry.id for entry in sql.entries(sorted(routed), with_words=False)}
        _refresh(sorted(changed | routed))
        taken.delete()
    return True


def _first(notes: QuerySet[SearchNote], most: int) -> list[int]:
    taken = []
    for note_id, size in notes.values_list("pk", "size")[:most]:
        taken.append(note_id)
        if (most := most - size) <= 0:
            break
    return taken


def _refresh(ids: list[str]) -> None:
    old = {entry.id: entry for entry in sql.entries(ids)}
    new = [e for e in entries_for(ids) if e.id not in old or old[e.id].words != e.words]
    blocks.replace([old[entry.id] for entry in new if entry.id in old], new)
