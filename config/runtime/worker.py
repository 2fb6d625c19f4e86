"""A Celery worker on a thread pool."""

import logging
from typing import Any

from celery.worker import state
from celery.worker.consumer import Consumer

from config.celery import app
from config.runtime import memory_broker
from notifications.queue import heartbeat

logger = logging.getLogger(__name__)
# Each queue's drain may hold a thread for a long time. Spare threads handle wake-ups meanwhile.
SPARE_THREADS = 4


class FastReconnectConsumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Retry every second. Celery's backoff grows to 30 s, and nothing is sent meanwhile."""
        reported: list[Exception] = []

        def report(error: Exception, _: float) -> None:
            if not reported:
                logger.error("Cannot connect to the broker; trying every second: %s", error)
                reported.append(error)

        conn.ensure_connection(
            report, interval_start=1, interval_step=0, interval_max=1, callback=state.maybe_shutdown
        )
        return super().ensure_connected(conn)


class Worker:
    def __init__(self, queues: list[str]) -> None:
        self.queues = queues
        self.controller = app.WorkController(
            pool_cls="threads",
            consumer_cls=FastReconnectConsumer,
            concurrency=len(queues) + SPARE_THREADS,
            queues=queues,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        if self.controller.should_use_eventloop():
            # An idle consumer sleeps until its next timer, and only then sees a request to stop.
            self.controller.timer.call_repeatedly(0.5, lambda: None)  # type: ignore[union-attr]

    def run(self) -> None:
        with heartbeat.sending_heartbeats(heartbeat.WORKER, self.queues):
            self.controller.start()

    def stop(self) -> None:
        # What Celery's own SIGTERM handler does: the consumer stops, then waits for the pool.
        state.should_stop = 0  # type: ignore[assignment]
        memory_broker.wake_up.set()
