"""`beat`: the scheduler process."""

from typing import Any

from django.core.management import BaseCommand

from config.runtime import process, schema
from config.runtime.beat import Beat


class Command(BaseCommand):
    help = "Schedule the periodic tasks in production."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        schema.wait_until_migrated()
        process.run(Beat())
