"""Replaying or cancelling many deliveries in the background.

Each turn changes one chunk and moves the job's place in the same transaction. So a crash repeats
nothing, and a replayed delivery that fails again is already behind the job.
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

from channels_app.sender import log_fault
from notifications.delivery import control
from notifications.models import BulkJob, Delivery
from notifications.models.bulk import BulkAction, BulkStatus
from notifications.shutdown import stopping
from notifications.sql import dialect
from notifications.states import OPEN
from tenants.writes import Author, audit

CHUNK = 500
RUN_SECONDS = 5
KEPT = timedelta(days=30)


def matching(action: str, filters: Mapping[str, Any]) -> QuerySet[Delivery]:
    """What the action would change. `filters` are look-ups, and `q` is the list's search."""
    lookups = dict(filters)
    rows = Delivery.objects.all()
    if term := lookups.pop("q", "").strip():
        named = Q(recipient=term)
        with suppress(ValueError):
            named |= Q(pk=UUID(term)) | Q(event=UUID(term))
        rows = rows.filter(named)
    rows = rows.filter(**lookups)
    return control.replayable(rows) if action == BulkAction.REPLAY else rows.filter(status__in=OPEN)


def start(
    author: Author, action: str, filters: Mapping[str, Any], *, current_template: bool = False
) -> BulkJob:
    assert author.tenant_id
    with dialect.working() as now:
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
    """Waits for the chunk in hand. False if the job had ended."""
    with dialect.writing():
        if stopped := _end(job.pk, BulkStatus.STOPPED):
            audit(author, "stopped", job)
    return stopped


def run_due() -> None:
    deadline = time.monotonic() + RUN_SECONDS
    while _running().exists() and turn() and not stopping.is_set():
        if time.monotonic() > deadline:
            break


def turn() -> bool:
    """One chunk of the job that has waited longest. False if none is free."""
    job = None
    try:
        with dialect.working() as now:
            if job := _running().order_by("turn_at").select_for_update(skip_locked=True).first():
                _advance(job, now)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        if job is None:
            raise
        log_fault(str(job), error)
        with dialect.writing():
            _end(job.pk, BulkStatus.FAILED, f"It failed unexpectedly ({type(error).__name__}).")
    return job is not None


def forget_old() -> None:
    BulkJob.objects.filter(ended_at__lt=timezone.now() - KEPT).delete()


def _running() -> QuerySet[BulkJob]:
    return BulkJob.objects.filter(status=BulkStatus.RUNNING)


def _end(pk: int, status: str, detail: str = "") -> bool:
    ended = _running().filter(pk=pk).update(status=status, detail=detail, ended_at=timezone.now())
    return bool(ended)


def _remaining(job: BulkJob) -> QuerySet[Delivery]:
    """Not what came, or failed, after it was asked for: two jobs never replay one failure twice."""
    rows = matching(job.action, job.filters).filter(tenant=job.tenant_id)
    rows = rows.filter(created_at__lte=job.created_at).exclude(ended_at__gt=job.created_at)
    return rows.filter(pk__gt=job.reached) if job.reached else rows


def _advance(job: BulkJob, now: datetime) -> None:
    rows = _remaining(job)
    if job.total is None:
        job.total = rows.count()
    locked = rows.order_by("pk").select_for_update(of=("self",))
    ids = list(locked.values_list("pk", flat=True)[:CHUNK])
    chunk = Delivery.objects.filter(pk__in=ids)
    if job.action == BulkAction.REPLAY:
        job.done += control.replay(chunk, current_template=job.current_template)
    else:
        cancelled = control.cancel(chunk)
        job.done += cancelled.cancelled
        job.in_flight += cancelled.too_late
    job.turn_at = now
    if len(ids) == CHUNK:
        job.reached = ids[-1]
    else:
        job.status, job.ended_at = BulkStatus.DONE, now
    job.save()
