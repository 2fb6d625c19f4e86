"""Heartbeats: each worker and beat process records in the database that it is alive."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from django.db import Error, connection
from django.utils import timezone

from notifications.models import Heartbeat
from notifications.sql import dialect

logger = logging.getLogger(__name__)
WORKER, BEAT = "worker", "beat"
INTERVAL_SECONDS = 10
DEAD_AFTER = timedelta(seconds=35)
DELETE_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Liveness:
    workers: int
    beats: int
    # The queues that a live worker serves.
    queues: frozenset[str]
    worker_seen_at: datetime | None
    beat_seen_at: datetime | None


def liveness() -> Liveness:
    known, since = list(Heartbeat.objects.order_by("seen_at")), timezone.now() - DEAD_AFTER
    alive = [each for each in known if each.seen_at >= since]
    roles, seen = [each.role for each in alive], {each.role: each.seen_at for each in known}
    queues = frozenset(queue for each in alive for queue in each.queues)
    return Liveness(
        roles.count(WORKER), roles.count(BEAT), queues, seen.get(WORKER), seen.get(BEAT)
    )


@contextmanager
def sending_heartbeats(role: str, queues: Sequence[str] = ()) -> Iterator[None]:
    """Record this process's heartbeat while the block runs."""
    own, stopped = Heartbeat(uuid4(), role, list(queues)), threading.Event()

    def save_heartbeat() -> None:
        own.seen_at = timezone.now()
        own.save()
        Heartbeat.objects.filter(seen_at__lt=own.seen_at - DELETE_AFTER).delete()

    def run() -> None:
        _write(save_heartbeat)
        while not stopped.wait(INTERVAL_SECONDS):
            _write(save_heartbeat)
        _write(own.delete)

    thread = threading.Thread(target=run, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(1)


def _write(change: Callable[[], object]) -> None:
    try:
        with dialect.write_transaction():
            change()
    except Error as error:
        logger.warning("Could not record a heartbeat: %s", error)
    finally:
        connection.close()
