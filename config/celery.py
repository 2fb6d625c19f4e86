"""The Celery app. A broker message only wakes a worker, so messages need not be durable."""

import logging
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

logger = logging.getLogger(__name__)

# Celery's Django fix-up would close the database connection around every task.
app = Celery("tidings", include=["notifications.tasks"], fixups=[])
app.set_default()
app.conf.update(
    broker_url=settings.CELERY_BROKER_URL,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    task_default_queue="upkeep",
    task_default_delivery_mode="transient",
    task_ignore_result=True,
    # Leases recover a dead worker's sends, so messages are acknowledged early.
    task_acks_late=False,
    # No limit: a thread pool acknowledges only when the consumer wakes, so a limit can stall it.
    worker_prefetch_multiplier=0,
    worker_enable_prefetch_count_reduction=False,
    worker_enable_remote_control=False,
    worker_disable_rate_limits=True,
    worker_hijack_root_logger=False,
)

if settings.CELERY_BROKER_URL.startswith("memory"):
    app.conf.broker_transport = "config.runtime.memory_broker:Transport"
elif settings.CELERY_BROKER_URL.startswith("redis"):
    app.conf.broker_transport_options = {
        "ack_emulation": False,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
        "socket_keepalive": True,
    }
else:
    app.conf.broker_transport_options = {"read_timeout": 5, "write_timeout": 5}


@signals.task_prerun.connect
def drop_broken_connections(task: Any, **_: Any) -> None:
    if not (task.request.is_eager or task.request.called_directly):
        close_old_connections()


@signals.task_retry.connect
def log_retry(sender: Any, reason: Any, **_: Any) -> None:
    logger.warning("Task %s: Retry in %ss: %s", sender.name, reason.when, reason.exc)
