"""`release`: the migration step of a deployment."""

from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from config.runtime import process, schema


class Command(BaseCommand):
    help = "Migrate the production database."

    def handle(self, *, verbosity: int, **_: Any) -> None:
        try:
            schema.migrate(verbosity)
        except OperationalError as error:
            raise CommandError(f"Cannot migrate the database: {error}") from None
        process.idle_under_honcho()
