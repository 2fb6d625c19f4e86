"""Chooses the events that a digest lists, and moves others to deliveries of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from notifications.content.context import EventContext
from notifications.delivery.endings import StatusChange, report_changes
from notifications.delivery.worker.jobs import Job
from notifications.models import Delivery, DigestEntry
from notifications.queue.enqueue import enqueue
from notifications.rules.steps import DEFAULT_DIGEST_EVENTS
from notifications.search import indexing
from notifications.sql import deliveries, dialect, events
from notifications.sql.deliveries import ClaimedDelivery
from notifications.sql.timing import DigestItem, JoinedEntry

MAX_DIGEST_BYTES = 8 * 1024 * 1024

# Entries that leave a digest together, and the columns in which their delivery differs from it.
Part = tuple[Sequence[DigestItem], dict[str, Any]]


def _pages(job: Job, items: Sequence[DigestItem]) -> Iterator[list[DigestItem]]:
    """Group the items by what one message may list."""
    assert job.step.digest
    max_events = job.step.digest.max_events or DEFAULT_DIGEST_EVENTS
    page, size = list[DigestItem](), 0
    for item in items:
        if len(page) == max_events or size >= MAX_DIGEST_BYTES:
            yield page
            page, size = [], 0
        page.append(item)
        size += item.size
    yield page


def list_events(job: Job) -> None:
    """Load as many of the job's digest items as its message may list."""
    event_ids = [item.event_id for item in next(_pages(job, job.digest_items))]
    rows = events.load(event_ids, options=False)
    job.digest_events = [EventContext(rows[event_id], job.event.profile) for event_id in event_ids]
    job.event = job.digest_events[0]


def split(job: Job) -> bool:
    """Move what does not fit to further deliveries. Returns False if the job must not go on."""
    job.digest_items, *others = _pages(job, job.digest_items)
    job.digest_count = len(job.digest_items)
    if not others:
        return True
    step = replace(job.step, part_of=job.step.part_of or job.row.notification_id.hex)
    return move_from_claimed(job, [(page, {"step": step.json}) for page in others])


def move_from_claimed(job: Job, parts: Sequence[Part]) -> bool:
    """Returns False, and moves nothing, if the job was cancelled or has lost its lease."""
    with dialect.queue_transaction() as now:
        state = deliveries.lock_claimed([job.row]).get(job.row.id)
        if not state or state.cancelling:
            return False
        move(job.row, parts, job.digest_items[0], job.lane_batch.lane.version, now)
    return True


def move(
    digest: ClaimedDelivery, parts: Sequence[Part], kept: DigestItem, version: int, now: datetime
) -> None:
    """Make a delivery for each part of a locked digest. `kept` is an entry that stays."""
    rows, entries = [], list[JoinedEntry]()
    for items, changes in parts:
        ended_at = now if "status" in changes else None
        rows.append(digest.copy_as_new(now, ended_at=ended_at, **_owner(items[0]), **changes))
        entries += [JoinedEntry(item.id, rows[-1].id) for item in items]
    dialect.insert(Delivery, rows)
    dialect.update(DigestEntry, entries)
    # A delivery is shown with the event that it names, so it must not name one that has left.
    if any(item.event_id == digest.event_id for items, _ in parts for item in items):
        Delivery.objects.filter(pk=digest.id).update(**_owner(kept))
        digest.event_id, digest.notification_id = kept.event_id, kept.notification_id
    report_changes([StatusChange(row, row, version) for row in rows if row.ended_at])
    indexing.queue_changed((row.tenant_id, row.notification_id) for row in rows)
    enqueue((row.lane_id, row.due_at) for row in rows if not row.ended_at)


def _owner(item: DigestItem) -> dict[str, Any]:
    return {"event_id": item.event_id, "notification_id": item.notification_id, "size": item.size}
