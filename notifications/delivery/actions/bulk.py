"""Bulk jobs, which replay or cancel many deliveries in the background.

One transaction changes a batch and moves the job's cursor. So a crash repeats nothing, and a
replayed delivery that fails again is not replayed twice.
"""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.transport.sender import log_exception
from notifications.delivery.actions import changes
from notifications.delivery.explain import has_reason
from notifications.delivery.lanes.holds import is_held, waiting_lanes
from notifications.models import BulkJob, Delivery, Lane
from notifications.models.bulk import BulkAction, BulkStatus
from notifications.queue.shutdown import stopping
from notifications.sql import dialect
from notifications.states import OPEN
from tenants.writes import Author, audit

BATCH_SIZE = 500
MAX_RUN_SECONDS = 5
RETENTION = timedelta(days=30)


def matching_deliveries(
    action: str, filters: Mapping[str, Any], lanes: QuerySet[Lane]
) -> QuerySet[Delivery]:
    """The deliveries that the action would change.

    `filters` are ORM lookups, except that `q` is a search, and that `reason` and `held` depend on
    the holds of `lanes`.
    """
    lookups = dict(filters)
    rows = Delivery.objects.all()
    if "reason" in lookups:
        rows = rows.filter(has_reason(lookups.pop("reason"), lanes))
    if lookups.pop("held", False):
        rows = rows.filter(is_held(waiting_lanes(lanes)))
    if term := lookups.pop("q", "").strip():
        matches = Q(recipient=term)
        with suppress(ValueError):
            matches |= Q(pk=UUID(term)) | Q(event=UUID(term))
        rows = rows.filter(matches)
    rows = rows.filter(**lookups)
    return changes.replayable(rows) if action == BulkAction.REPLAY else rows.filter(status__in=OPEN)


def start(
    author: Author, action: str, filters: Mapping[str, Any], *, current_template: bool = False
) -> BulkJob:
    assert author.tenant_id
    with dialect.queue_transaction() as now:
        job = BulkJob.objects.create(
            tenant_id=author.tenant_id,
            action=action,
            filters=filters,
            current_template=current_template,
            actor=author.name,
            created_at=now,
            turn_at=now,
        )
        audit(author, "started", job, sorted(filters))
    return job


def stop(job: BulkJob, author: Author) -> bool:
    """Stop the job after its current batch. Returns False if it had already ended."""
    with dialect.write_transaction():
        if stopped := _end(job.pk, BulkStatus.STOPPED):
            audit(author, "stopped", job)
    return stopped


def run_due() -> None:
    deadline = time.monotonic() + MAX_RUN_SECONDS
    while run_once() and not stopping.is_set():
        if time.monotonic() > deadline:
            break


def run_once() -> bool:
    """Run one batch of the job that has waited longest. Returns False if none is free."""
    job = None
    try:
        with dialect.queue_transaction() as now:
            if (
                job := running_jobs()
                .order_by("turn_at")
                .select_for_update(skip_locked=True)
                .first()
            ):
                _run_batch(job, now)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        if job is None:
            raise
        log_exception(str(job), error)
        with dialect.write_transaction():
            _end(job.pk, BulkStatus.FAILED, f"It failed unexpectedly ({type(error).__name__}).")
    return job is not None


def delete_old() -> None:
    BulkJob.objects.filter(ended_at__lt=timezone.now() - RETENTION).delete()


def running_jobs() -> QuerySet[BulkJob]:
    return BulkJob.objects.filter(status=BulkStatus.RUNNING)


def _end(pk: int, status: str, detail: str = "") -> bool:
    job = running_jobs().filter(pk=pk)
    return bool(job.update(status=status, detail=detail, ended_at=timezone.now()))


def _remaining(job: BulkJob) -> QuerySet[Delivery]:
    """Leaves out what came or failed after the job was made, so no failure is replayed twice."""
    lanes = Lane.objects.filter(tenant=job.tenant_id)
    rows = matching_deliveries(job.action, job.filters, lanes).filter(tenant=job.tenant_id)
    rows = rows.filter(created_at__lte=job.created_at).exclude(ended_at__gt=job.created_at)
    return rows.filter(pk__gt=job.reached) if job.reached else rows


def _run_batch(job: BulkJob, now: datetime) -> None:
    rows = _remaining(job)
    if job.total is None:
        job.total = rows.count()
    locked = rows.order_by("pk").select_for_update(of=("self",))
    ids = list(locked.values_list("pk", flat=True)[:BATCH_SIZE])
    batch = Delivery.objects.filter(pk__in=ids)
    if job.action == BulkAction.REPLAY:
        job.done += changes.replay(batch, current_template=job.current_template)
    else:
        cancelled = changes.cancel(batch)
        job.done += cancelled.cancelled
        job.in_flight += cancelled.too_late
    job.turn_at = now
    if len(ids) == BATCH_SIZE:
        job.reached = ids[-1]
    else:
        job.status, job.ended_at = BulkStatus.DONE, now
    job.save()
