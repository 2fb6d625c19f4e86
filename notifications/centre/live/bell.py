"""Tells the web processes that an inbox has changed.

A ring carries nothing, and losing one costs a second: the hub also looks by itself. Redis is
spoken to from threads of its own, so a dead one slows neither deliveries nor sockets.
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


def ring_on_commit() -> None:
    transaction.on_commit(_ringer(os.getpid()).set if settings.REDIS_URL else _tell, robust=True)


def listen(listener: Callable[[], object]) -> None:
    """The listener is called on other threads, for as long as the process lives."""
    _listeners.append(listener)
    if settings.REDIS_URL:
        _keep_running(_subscribe)


def _tell() -> None:
    for listener in _listeners:
        listener()


@cache
def _ringer(pid: int) -> threading.Event:
    wanted = threading.Event()

    def publish(client: redis.Redis) -> None:
        while wanted.wait():
            wanted.clear()
            client.publish(TOPIC, b"")
            time.sleep(PAUSE_SECONDS)

    _keep_running(publish)
    return wanted


def _subscribe(client: redis.Redis) -> None:
    with client.pubsub() as rings:
        rings.subscribe(TOPIC)
        while True:
            if rings.get_message(timeout=PING_SECONDS):
                _tell()
            else:
                rings.ping()  # Finds out a connection that died without a word.


def _keep_running(work: Callable[[redis.Redis], None]) -> None:
    def run() -> None:
        client = redis.Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2
        )
        while True:
            try:
                work(client)
            except redis.RedisError as error:
                logger.warning("Without Redis, sockets hear up to a second late: %s", error)
                time.sleep(RETRY_SECONDS)

    threading.Thread(target=run, name="inbox-bell", daemon=True).start()
