"""The Celery tasks. A message carries nothing: each task asks the database what to do."""

import threading
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from channels_app.messages import Channel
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


def every(seconds: float) -> Callable[[Callable[[], None]], Any]:
    """A periodic task. It must be safe to run twice at once, as it does with two beats."""

    def schedule(work: Callable[[], None]) -> Any:
        # Ticks that piled up while no worker ran are dropped.
        options = {"queue": UPKEEP, "expires": max(seconds, 30)}
        SCHEDULE[work.__name__] = {"task": work.__name__, "schedule": seconds, "options": options}
        running = threading.Lock()

        def run() -> None:
            # One that hangs must not take a further thread from the drains each time it is due.
            if running.acquire(blocking=False):
                try:
                    work()
                finally:
                    running.release()

        return shared_task(name=work.__name__)(run)

    return schedule


@every(1)
def tick() -> None:
    upkeep.ring_for_due_work()
    expander.ring_if_due()
    uploads.ring_if_busy()
    upkeep.recover_leases()
    receipts.apply_due()
    erase_spent()


@every(1)
def index_notifications() -> None:
    indexing.index_due()


@every(1)
def run_bulk_jobs() -> None:
    bulk.run_due()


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
