"""Takes events from a RabbitMQ queue. A message is acknowledged once it is stored or parked."""

import logging
import threading
from collections import deque
from contextlib import closing
from typing import Any

import pika
from django import db
from django.conf import settings
from django.utils.encoding import force_bytes, force_str
from pika.adapters.utils.connection_workflow import AMQPConnectorException
from pika.exceptions import AMQPError, ChannelClosedByBroker

from notifications.intake.broker.letters import SIGNATURE, TENANT, Letter, store

logger = logging.getLogger(__name__)
MOST_LETTERS = 100
MOST_BYTES = 8 * 1024 * 1024
IDLE_SECONDS = 0.2
RETRY_SECONDS = 1
# A message's headers must fit in one frame.
LONGEST_HEADER = 500


class Consumer:
    def __init__(self) -> None:
        self.parameters = pika.URLParameters(settings.TIDINGS_INTAKE_URL)
        # Celery's spelling of the default virtual host, a final "//", reads as none.
        self.parameters.virtual_host = self.parameters.virtual_host or "/"
        self.parameters.blocked_connection_timeout = 30
        self.queue = settings.TIDINGS_INTAKE_QUEUE
        self.dead_queue = f"{self.queue}.dead"
        self.stopped = threading.Event()
        self.trouble = ""
        # Pika logs each failed connection with several tracebacks.
        logging.getLogger("pika").setLevel(logging.CRITICAL)

    def stop(self) -> None:
        self.stopped.set()

    def run(self) -> None:
        with closing(db.connection):
            while not self.stopped.is_set():
                try:
                    with pika.BlockingConnection(self.parameters) as connection:
                        self._consume(connection)
                except (AMQPError, AMQPConnectorException, OSError) as error:
                    self._report(f"RabbitMQ: {error!r}")
                self.stopped.wait(RETRY_SECONDS)

    def _consume(self, connection: Any) -> None:
        for queue in (self.queue, self.dead_queue):
            _declare(connection, queue)
        waiting: deque[tuple[int, Letter]] = deque()

        def receive(_: Any, delivery: Any, properties: Any, body: bytes) -> None:
            waiting.append((delivery.delivery_tag, _letter(properties, body)))

        channel = connection.channel()
        channel.confirm_delivery()
        channel.basic_qos(prefetch_count=2 * MOST_LETTERS)
        channel.basic_consume(self.queue, receive)
        logger.info("Consuming from %s", self.queue)
        self.trouble = ""
        # The broker cancels the consumer if its queue is deleted.
        while channel.is_open and channel.consumer_tags and not self.stopped.is_set():
            connection.process_data_events(0 if waiting else IDLE_SECONDS)
            if waiting:
                self._settle(channel, *_batch(waiting))

    def _settle(self, channel: Any, last_tag: int, letters: list[Letter]) -> None:
        while not self._stored(letters):
            if self.stopped.is_set():
                return
            # Keeps the heartbeat going, and the messages in hand.
            channel.connection.sleep(RETRY_SECONDS)
        for letter in letters:
            if letter.refusal:
                self._park(channel, letter, *letter.refusal)
        channel.basic_ack(last_tag, multiple=True)

    def _stored(self, letters: list[Letter]) -> bool:
        try:
            db.close_old_connections()
            store(letters)
        except db.Error as error:
            self._report(f"the database: {error}")
            return False
        self.trouble = ""
        return True

    def _park(self, channel: Any, letter: Letter, code: str, detail: str) -> None:
        """Returns once the broker has confirmed. The copy has no expiry that could remove it."""
        headers = {
            TENANT: letter.tenant,
            SIGNATURE: letter.signature,
            "X-Error-Code": code,
            "X-Error-Detail": detail[:LONGEST_HEADER],
        }
        properties = pika.BasicProperties(
            message_id=letter.message_id or None,
            headers=headers,
            delivery_mode=pika.DeliveryMode.Persistent,
        )
        channel.basic_publish("", self.dead_queue, letter.body, properties, mandatory=True)
        logger.warning("Parked a message on %s: %s", self.dead_queue, code)

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            logger.warning("Waiting for %s", trouble)
        self.trouble = trouble


def _declare(connection: Any, queue: str) -> None:
    """A queue that the operator has made, with whatever arguments, is used as it is."""
    try:
        with connection.channel() as channel:
            channel.queue_declare(queue, passive=True)
    except ChannelClosedByBroker:
        with connection.channel() as channel:
            channel.queue_declare(queue, durable=True)


def _letter(properties: Any, body: bytes) -> Letter:
    headers = {name.lower(): value for name, value in (properties.headers or {}).items()}
    tenant, signature = (
        force_str(headers.get(name.lower(), ""), errors="replace")[:LONGEST_HEADER]
        for name in (TENANT, SIGNATURE)
    )
    return Letter(force_bytes(properties.message_id or ""), tenant, signature, body)


def _batch(waiting: deque[tuple[int, Letter]]) -> tuple[int, list[Letter]]:
    """The oldest letters, and the delivery tag of the last."""
    letters: list[Letter] = []
    size = 0
    while waiting and len(letters) < MOST_LETTERS and size < MOST_BYTES:
        tag, letter = waiting.popleft()
        letters.append(letter)
        size += len(letter.body)
    return tag, letters
