"""Wakes the hub in each web process when an inbox has changed.

A wake-up carries no data, and a lost one delays updates by a second, until the hub polls. Only
background threads call Redis, so an outage slows neither deliveries nor sockets.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from functools import cache

import redis
from django.conf import settings
from django.db import transaction

logger = logging.getLogger(__name__)
TOPIC = "tidings:inboxes"
PAUSE_SECONDS = 0.01
RETRY_SECONDS = 1
PING_SECONDS = 10

_listeners: list[Callable[[], object]] = []


def wake_on_commit() -> None:
    wake = _start_publisher(os.getpid()).set if settings.REDIS_URL else _call_listeners
    transaction.on_commit(wake, robust=True)


def listen(listener: Callable[[], object]) -> None:
    """The listener is called on other threads, for as long as the process lives."""
    _listeners.append(listener)
    if settings.REDIS_URL:
        _run_in_thread(_subscribe)


def _call_listeners() -> None:
    for listener in _listeners:
        listener()


@cache
def _start_publisher(pid: int) -> threading.Event:
    wakeup = threading.Event()

    def publish(client: redis.Redis) -> None:
        while wakeup.wait():
            wakeup.clear()
            client.publish(TOPIC, b"")
            time.sleep(PAUSE_SECONDS)

    _run_in_thread(publish)
    return wakeup


def _subscribe(client: redis.Redis) -> None:
    with client.pubsub() as subscription:
        subscription.subscribe(TOPIC)
        while True:
            if subscription.get_message(timeout=PING_SECONDS):
                _call_listeners()
            else:
                subscription.ping()  # Detects a connection that was dropped silently.


def _run_in_thread(work: Callable[[redis.Redis], None]) -> None:
    def run() -> None:
        client = redis.Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2
        )
        while True:
            try:
                work(client)
            except redis.RedisError as error:
                logger.warning("Without Redis, sockets are updated up to a second late: %s", error)
                time.sleep(RETRY_SECONDS)

    threading.Thread(target=run, name="inbox-pubsub", daemon=True).start()
