"""`backup`: copies the embedded data folder."""

import os
import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from config.backups import DataCopyError, data_folder


class Command(BaseCommand):
    help = "Copy an embedded install's database and secrets to a new folder, while it runs."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *, folder: Path, **_: Any) -> str:
        if not settings.TIDINGS_EMBEDDED:
            raise CommandError("This is for embedded installs. Back up PostgreSQL with pg_dump.")
        try:
            data_folder.back_up(folder)
        except (DataCopyError, OSError, sqlite3.Error) as error:
            raise CommandError(f"No backup was made: {error}") from None
        for name in ("SECRET_KEY", "TIDINGS_ENCRYPTION_KEYS"):
            if os.environ.get(name):
                self.stderr.write(f"{name} is set, and is not in the backup. Keep it too.")
        return f"Backed up to {folder}"
