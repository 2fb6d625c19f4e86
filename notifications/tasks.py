"""The Celery tasks. Their messages have no arguments: each task asks the database what to do."""

import threading
from collections.abc import Callable
from datetime import timedelta
from functools import cache, partial
from itertools import compress
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Exists, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from channels_app.messages import Channel
from notifications.delivery import receipts, upkeep
from notifications.delivery.actions import bulk
from notifications.delivery.lanes import alerts, failures
from notifications.delivery.whatsapp.poll import TemplatePoller
from notifications.delivery.worker.loop import DeliveryWorker
from notifications.intake.source_webhooks import redeliverable_keys
from notifications.models import Event, Expansion, IdempotencyKey, StepThrottle
from notifications.privacy import payloads, retention
from notifications.privacy.sensitive_events import erase_sensitive_data, unerased_events
from notifications.queue import wakeup
from notifications.queue.drains import Drain
from notifications.routing import digests
from notifications.routing.expander import Expander
from notifications.routing.router import Router
from notifications.search import indexing
from notifications.sql import dialect, lanes
from notifications.states import EventStatus
from notifications.stats import rollups
from notifications.uploads import lifecycle
from notifications.uploads import worker as uploads
from tenants.models import Tenant

UPKEEP = "upkeep"
DRAINS: list[Drain] = [
    Router(),
    Expander(),
    uploads.UploadWorker(),
    *(DeliveryWorker(channel.value) for channel in Channel),
]
QUEUES = [*(drain.queue for drain in DRAINS), UPKEEP]
POLLER = TemplatePoller()
SCHEDULE: dict[str, Any] = {}


def _drain_task(drain: Drain) -> Any:
    def run() -> None:
        drain.run()

    # Celery retries only a lost database. A provider's failure reschedules that one delivery.
    return shared_task(
        name=drain.queue,
        autoretry_for=(OperationalError, InterfaceError),
        retry_backoff=True,
        retry_backoff_max=30,
        max_retries=8,
    )(run)


DRAIN_TASKS = {drain.queue: _drain_task(drain) for drain in DRAINS}


def upkeep_task(work: Callable[[], None]) -> Any:
    """A task of the upkeep queue. It must be safe to run in two processes at once."""
    running = threading.Lock()

    def run() -> None:
        # If it hangs, later runs are skipped, so that they do not use up the worker's threads.
        if running.acquire(blocking=False):
            try:
                work()
            finally:
                running.release()

    return shared_task(name=work.__name__)(run)


def every(seconds: float) -> Callable[[Callable[[], None]], Any]:
    def schedule(work: Callable[[], None]) -> Any:
        # Messages that piled up while no worker ran are dropped.
        options = {"queue": UPKEEP, "expires": max(seconds, 30)}
        SCHEDULE[work.__name__] = {"task": work.__name__, "schedule": seconds, "options": options}
        return upkeep_task(work)

    return schedule


@upkeep_task
def index_notifications() -> None:
    indexing.index_due()


@upkeep_task
def run_bulk_jobs() -> None:
    bulk.run_due()


@cache
def _background_work() -> list[tuple[QuerySet[Any], Callable[[], None]]]:
    """Each kind of work: the rows that wait for it, and how to start it."""
    wake = wakeup.wake_workers
    # The database's clock stands in for a datetime, so that the queries never change.
    now: Any = Now()
    # Wake-ups come first, so that a slow or failing function delays no queue.
    return [
        (Event.objects.filter(status=EventStatus.RECEIVED), partial(wake, wakeup.ROUTE)),
        (Expansion.objects.all(), partial(wake, wakeup.EXPAND)),
        (digests.due_entries(now), partial(wake, wakeup.EXPAND)),
        (uploads.active_uploads(), lifecycle.wake_worker),
        (indexing.due_notes(now), partial(wake, UPKEEP, "index_notifications")),
        (bulk.running_jobs(), partial(wake, UPKEEP, "run_bulk_jobs")),
        (upkeep.expired_leases(now), upkeep.recover_leases),
        (receipts.due_receipts(now), receipts.apply_due),
        (unerased_events(), erase_sensitive_data),
    ]


@cache
def _is_waiting_query() -> QuerySet[Any, Any]:
    """One statement asks about every kind of work, so that an idle install does little."""
    return Tenant.objects.values_list(*(Exists(rows) for rows, _ in _background_work()))


@every(1)
def tick() -> None:
    """Start whatever is due. This makes up for any wake-up that was lost."""
    with dialect.queue_transaction() as now:
        channels = lanes.channels_due(now + upkeep.LOOK_AHEAD)
        is_waiting = _is_waiting_query().first()
    for channel in channels:
        wakeup.wake_workers(wakeup.deliver_queue(channel))
    for _, start in compress(_background_work(), is_waiting or ()):
        start()


@every(5)
def sweep() -> None:
    """Fail expired deliveries, and email owners about problems."""
    upkeep.fail_expired()
    alerts.email_owners()


@every(min(settings.TIDINGS_WHATSAPP_POLL_SECONDS, 5))
def poll_whatsapp() -> None:
    POLLER.run()


@every(5)
def fold_rollups() -> None:
    rollups.fold()


@every(5)
def erase_payloads() -> None:
    payloads.erase_due()


@every(60)
def prune() -> None:
    """Delete history that is past its retention period."""
    retention.prune()


@every(60)
def tidy() -> None:
    """Repair lanes, fail overdue work, and delete expired bookkeeping rows."""
    upkeep.repair_lanes()
    upkeep.fail_held_too_long()
    failures.release_idle_routes()
    uploads.expire_unstarted()
    bulk.delete_old()
    StepThrottle.objects.filter(expires_at__lt=timezone.now()).delete()
    cutoff = timezone.now() - timedelta(seconds=settings.TIDINGS_IDEMPOTENCY_SECONDS)
    IdempotencyKey.objects.filter(created_at__lt=cutoff).exclude(redeliverable_keys()).delete()
