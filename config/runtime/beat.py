"""Celery beat, with its schedule in memory."""

import logging
import threading
from datetime import UTC, datetime
from typing import Any

from celery.beat import ScheduleEntry, Scheduler, SchedulingError

from config.celery import app
from notifications.queue import heartbeat
from notifications.tasks import SCHEDULE

logger = logging.getLogger(__name__)
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Beat(Scheduler):
    # Take a connection from the pool for each message; Celery's default blocks on a dead broker.
    producer: Any = None

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self.failing = False
        super().__init__(app)

    def setup_schedule(self) -> None:
        # Everything is due at start, so frequent restarts cannot delay an hourly task for ever.
        for name, entry in SCHEDULE.items():
            self.add(name=name, last_run_at=LONG_AGO, **entry)

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        try:
            self.apply_async(entry, advance=False)
        except SchedulingError as error:
            if not self.failing:
                logger.warning("%s", error)
            self.failing = True
        else:
            self.failing = False

    def run(self) -> None:
        with heartbeat.sending_heartbeats(heartbeat.BEAT):
            while not self.stopped.wait(self.tick()):
                pass

    def stop(self) -> None:
        self.stopped.set()
