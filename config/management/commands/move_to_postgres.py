"""`move_to_postgres`: moves an embedded install to production."""

import sqlite3
from argparse import ArgumentParser
from typing import Any

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import Error

from config.backups import DataCopyError, data_folder
from config.backups.move import move

MOVE_ERRORS = (DataCopyError, ImproperlyConfigured, Error, psycopg.Error, sqlite3.Error, OSError)


class Command(BaseCommand):
    help = "Move a stopped embedded install into an empty PostgreSQL database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", help="postgres://user:password@host/database")

    def handle(self, *, url: str, **_: Any) -> str:
        if not settings.TIDINGS_EMBEDDED:
            raise CommandError("Run this as the embedded install: unset DATABASE_URL, REDIS_URL.")
        moved = data_folder.path(data_folder.MOVED_FILE)
        try:
            count = move(url, self.report)
        except MOVE_ERRORS as error:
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
