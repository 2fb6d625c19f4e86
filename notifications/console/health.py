"""Whether workers and beat are alive. Each says so itself, so neither needs the other for it."""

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
EVERY_SECONDS = 10
DEAD_AFTER = timedelta(seconds=35)
FORGOTTEN_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Liveness:
    # How many are alive.
    workers: int
    beats: int
    # Those that a live worker serves.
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
def beating(role: str, queues: Sequence[str] = ()) -> Iterator[None]:
    """This process counts as alive while the block runs."""
    own, stopped = Heartbeat(uuid4(), role, list(queues)), threading.Event()

    def say_alive() -> None:
        own.seen_at = timezone.now()
        own.save()
        Heartbeat.objects.filter(seen_at__lt=own.seen_at - FORGOTTEN_AFTER).delete()

    def run() -> None:
        _write(say_alive)
        while not stopped.wait(EVERY_SECONDS):
            _write(say_alive)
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
        with dialect.writing():
            change()
    except Error as error:
        logger.warning("Could not record a heartbeat: %s", error)
    finally:
        connection.close()
