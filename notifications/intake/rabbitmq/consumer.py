"""Consumes events from RabbitMQ. A message is acknowledged once stored or parked."""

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

from notifications.intake.rabbitmq.messages import X_SIGNATURE, X_TENANT, BrokerMessage, store_all

logger = logging.getLogger(__name__)
BATCH_SIZE = 100
MAX_BATCH_BYTES = 8 * 1024 * 1024
IDLE_SECONDS = 0.2
RETRY_SECONDS = 1
# A message's headers must fit in one frame.
MAX_HEADER_LENGTH = 500


class Consumer:
    def __init__(self) -> None:
        self.parameters = pika.URLParameters(settings.TIDINGS_INTAKE_URL)
        # Celery writes the default virtual host as a final "//", which pika parses as empty.
        self.parameters.virtual_host = self.parameters.virtual_host or "/"
        self.parameters.blocked_connection_timeout = 30
        self.queue = settings.TIDINGS_INTAKE_QUEUE
        self.dead_queue = f"{self.queue}.dead"
        self.stopped = threading.Event()
        self.last_error = ""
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
                    self._log_once(f"RabbitMQ: {error!r}")
                self.stopped.wait(RETRY_SECONDS)

    def _consume(self, connection: Any) -> None:
        for queue in (self.queue, self.dead_queue):
            _declare_queue(connection, queue)
        waiting: deque[tuple[int, BrokerMessage]] = deque()

        def receive(_: Any, delivery: Any, properties: Any, body: bytes) -> None:
            waiting.append((delivery.delivery_tag, _parse_message(properties, body)))

        channel = connection.channel()
        channel.confirm_delivery()
        channel.basic_qos(prefetch_count=2 * BATCH_SIZE)
        channel.basic_consume(self.queue, receive)
        logger.info("Consuming from %s", self.queue)
        self.last_error = ""
        # The broker cancels the consumer if its queue is deleted.
        while channel.is_open and channel.consumer_tags and not self.stopped.is_set():
            connection.process_data_events(0 if waiting else IDLE_SECONDS)
            if waiting:
                self._handle_batch(channel, *_take_batch(waiting))

    def _handle_batch(self, channel: Any, last_tag: int, messages: list[BrokerMessage]) -> None:
        while not self._try_to_store(messages):
            if self.stopped.is_set():
                return
            # This sleep sends heartbeats, so the broker does not redeliver the messages.
            channel.connection.sleep(RETRY_SECONDS)
        for message in messages:
            if message.error:
                self._park(channel, message, *message.error)
        channel.basic_ack(last_tag, multiple=True)

    def _try_to_store(self, messages: list[BrokerMessage]) -> bool:
        try:
            db.close_old_connections()
            store_all(messages)
        except db.Error as error:
            self._log_once(f"the database: {error}")
            return False
        self.last_error = ""
        return True

    def _park(self, channel: Any, message: BrokerMessage, code: str, detail: str) -> None:
        """Copies a message to the dead-letter queue, without expiry, and awaits the confirm."""
        headers = {
            X_TENANT: message.tenant,
            X_SIGNATURE: message.signature,
            "X-Error-Code": code,
            "X-Error-Detail": detail[:MAX_HEADER_LENGTH],
        }
        # Nothing erases that queue, so it must not get a sensitive event's data.
        if redacted := message.redacted_body():
            headers["X-Body-Redacted"] = "true"
        properties = pika.BasicProperties(
            message_id=message.message_id or None,
            headers=headers,
            delivery_mode=pika.DeliveryMode.Persistent,
        )
        body = redacted or message.body
        channel.basic_publish("", self.dead_queue, body, properties, mandatory=True)
        logger.warning("Parked a message on %s: %s", self.dead_queue, code)

    def _log_once(self, error: str) -> None:
        if error != self.last_error:
            logger.warning("Waiting for %s", error)
        self.last_error = error


def _declare_queue(connection: Any, queue: str) -> None:
    """Creates the queue if it is missing. An existing queue keeps its arguments."""
    try:
        with connection.channel() as channel:
            channel.queue_declare(queue, passive=True)
    except ChannelClosedByBroker:
        with connection.channel() as channel:
            channel.queue_declare(queue, durable=True)


def _parse_message(properties: Any, body: bytes) -> BrokerMessage:
    headers = {name.lower(): value for name, value in (properties.headers or {}).items()}
    tenant, signature = (
        force_str(headers.get(name.lower(), ""), errors="replace")[:MAX_HEADER_LENGTH]
        for name in (X_TENANT, X_SIGNATURE)
    )
    return BrokerMessage(force_bytes(properties.message_id or ""), tenant, signature, body)


def _take_batch(waiting: deque[tuple[int, BrokerMessage]]) -> tuple[int, list[BrokerMessage]]:
    """Takes the oldest messages. Returns the last one's delivery tag, and the messages."""
    messages: list[BrokerMessage] = []
    size = 0
    while waiting and len(messages) < BATCH_SIZE and size < MAX_BATCH_BYTES:
        tag, message = waiting.popleft()
        messages.append(message)
        size += len(message.body)
    return tag, messages
