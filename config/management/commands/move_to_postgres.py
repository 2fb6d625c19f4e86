import sqlite3
from argparse import ArgumentParser
from typing import Any

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import Error

from config.backups import Refused, folder
from config.backups.move import move

FAILURES = (Refused, ImproperlyConfigured, Error, psycopg.Error, sqlite3.Error, OSError)


class Command(BaseCommand):
    help = "Move a stopped embedded install into an empty PostgreSQL database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", help="postgres://user:password@host/database")

    def handle(self, *, url: str, **_: Any) -> str:
        if not settings.TIDINGS_EMBEDDED:
            raise CommandError("Run this as the embedded install: unset DATABASE_URL, REDIS_URL.")
        moved = folder.path(folder.MOVED_FILE)
        try:
            count = move(url, self.report)
        except FAILURES as error:
            if moved.exists():
                raise CommandError(
                    f"The commit was not confirmed: {error}\nIf the database has tenants, the "
                    f"move succeeded. If not, delete {moved} and run this again."
                ) from None
            raise CommandError(f"Nothing was moved. {error}") from None
        return f"Moved {count:,} rows. Start production with the two keys in {moved}"

    def report(self, table: str, count: int) -> None:
        if count:
            self.stdout.write(f"{count:>13,}  {table}")
            self.stdout.flush()
