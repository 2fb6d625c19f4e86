"""A producer of queued events. It uses another AMQP library than Tidings does."""

import hmac
import json
import secrets

import amqp


class Producer:
    """Has a queue of its own; give `env` to the install that is to consume it."""

    def __init__(self, rabbit):
        self.rabbit = rabbit
        self.queue = f"events-{secrets.token_hex(4)}"
        self.env = {"TIDINGS_INTAKE_URL": rabbit.url, "TIDINGS_INTAKE_QUEUE": self.queue}

    def __enter__(self):
        self.connection = amqp.Connection(f"127.0.0.1:{self.rabbit.port}")
        self.connection.connect()
        self.channel = self.connection.channel()
        for queue in (self.queue, f"{self.queue}.dead"):
            self.channel.queue_declare(queue, durable=True, auto_delete=False)
        return self

    def __exit__(self, *_):
        self.connection.close()

    def publish(self, tenant, event, *, headers=None, **properties):
        """`event` is a body, or a value to send as JSON."""
        body = event if isinstance(event, bytes) else json.dumps(event).encode()
        signature = hmac.digest(tenant.ingest_secret.encode(), body, "sha256").hex()
        signed = {"X-Tenant": tenant.slug, "X-Webhook-Signature": signature}
        properties = {"message_id": secrets.token_hex(8), "delivery_mode": 2, **properties}
        message = amqp.Message(body, application_headers=signed | (headers or {}), **properties)
        self.channel.basic_publish(message, routing_key=self.queue)

    def waiting(self, suffix=""):
        """Count the ready messages. Those that a consumer has already taken do not count."""
        return self.channel.queue_declare(self.queue + suffix, passive=True).message_count

    def take_parked(self):
        return list(iter(lambda: self.channel.basic_get(f"{self.queue}.dead", no_ack=True), None))
