"""The Celery tasks. A message carries nothing: each task asks the database what to do."""

import threading
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from channels_app.messages import Channel
from notifications import doorbell
from notifications.centre import indexing
from notifications.console import rollups
from notifications.console.data import payloads, retention
from notifications.delivery import alerts, bulk, receipts, upkeep
from notifications.delivery.courier import Courier
from notifications.drains import Drain
from notifications.intake.erasure import erase_spent
from notifications.intake.sources_ingest import still_redeliverable
from notifications.models import IdempotencyKey, Tally
from notifications.routing import expander
from notifications.routing.router import Router
from notifications.sql import dialect, lanes
from notifications.sql.waiting import Waiting, waiting
from notifications.uploads import worker as uploads
from notifications.whatsapp.poll import Poller

UPKEEP = "upkeep"
DRAINS: list[Drain] = [
    Router(),
    expander.Expander(),
    uploads.Uploader(),
    *(Courier(channel.value) for channel in Channel),
]
QUEUES = [*(drain.queue for drain in DRAINS), UPKEEP]
POLLER = Poller()
SCHEDULE: dict[str, Any] = {}


def _drain_task(drain: Drain) -> Any:
    def run() -> None:
        drain.run()

    # For infrastructure only. A provider's failure moves that one delivery's due time instead.
    return shared_task(
        name=drain.queue,
        autoretry_for=(OperationalError, InterfaceError),
        retry_backoff=True,
        retry_backoff_max=30,
        max_retries=8,
    )(run)


DRAIN_TASKS = {drain.queue: _drain_task(drain) for drain in DRAINS}


def chore(work: Callable[[], None]) -> Any:
    """A task of the upkeep queue. It must be safe to run twice at once, as with two beats."""
    running = threading.Lock()

    def run() -> None:
        # One that hangs must not take a further thread from the drains each time it is due.
        if running.acquire(blocking=False):
            try:
                work()
            finally:
                running.release()

    return shared_task(name=work.__name__)(run)


def every(seconds: float) -> Callable[[Callable[[], None]], Any]:
    def schedule(work: Callable[[], None]) -> Any:
        # Ticks that piled up while no worker ran are dropped.
        options = {"queue": UPKEEP, "expires": max(seconds, 30)}
        SCHEDULE[work.__name__] = {"task": work.__name__, "schedule": seconds, "options": options}
        return chore(work)

    return schedule


@chore
def index_notifications() -> None:
    indexing.index_due()


@chore
def run_bulk_jobs() -> None:
    bulk.run_due()


# Rings first, so that a slow or failing step below holds up no queue.
ON_TICK: dict[Waiting, Callable[[], None]] = {
    Waiting.EVENTS: partial(doorbell.ring, doorbell.ROUTE),
    Waiting.EXPANSIONS: partial(doorbell.ring, doorbell.EXPAND),
    Waiting.DIGEST_ENTRIES: partial(doorbell.ring, doorbell.EXPAND),
    Waiting.UPLOADS: uploads.ring_if_busy,
    Waiting.SEARCH_NOTES: partial(doorbell.ring, UPKEEP, "index_notifications"),
    Waiting.BULK_JOBS: partial(doorbell.ring, UPKEEP, "run_bulk_jobs"),
    Waiting.LEASES: upkeep.recover_leases,
    Waiting.RECEIPTS: receipts.apply_due,
    Waiting.SENSITIVE_DATA: erase_spent,
}


@every(1)
def tick() -> None:
    with dialect.working() as now:
        channels, found = lanes.channels_due(now + upkeep.LOOK_AHEAD), waiting(now)
    for channel in channels:
        doorbell.ring(doorbell.deliver_queue(channel))
    for kind, attend in ON_TICK.items():
        if kind in found:
            attend()


@every(5)
def sweep() -> None:
    upkeep.end_expired()
    alerts.mail_owners()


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
    retention.prune()


@every(60)
def tidy() -> None:
    upkeep.repair_lanes()
    upkeep.end_overheld()
    uploads.expire_unstarted()
    bulk.forget_old()
    Tally.objects.filter(expires_at__lt=timezone.now()).delete()
    forgettable = timezone.now() - timedelta(seconds=settings.TIDINGS_IDEMPOTENCY_SECONDS)
    IdempotencyKey.objects.filter(created_at__lt=forgettable).exclude(
        still_redeliverable()
    ).delete()
