"""`consume`: the process that reads events from RabbitMQ."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from config.runtime import process, schema
from notifications.intake.rabbitmq.consumer import Consumer


class Command(BaseCommand):
    help = "Take events from the RabbitMQ queue at TIDINGS_INTAKE_URL in production."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        if settings.TIDINGS_INTAKE_URL:
            schema.wait_until_migrated()
            process.run(Consumer())
        elif not process.idle_under_honcho():
            raise CommandError("Set TIDINGS_INTAKE_URL to RabbitMQ's amqp:// address.")
