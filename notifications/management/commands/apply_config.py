"""`manage.py apply_config`: applies a YAML file to a tenant."""

from argparse import FileType
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand, CommandError, CommandParser

from notifications.as_code import document
from notifications.as_code.apply import apply


class Command(BaseCommand):
    help = "Change a tenant to match a YAML file. If anything fails, nothing is changed."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=FileType("rb"), help="- is standard input.")
        parser.add_argument("--create", action="store_true", help="Create the tenant if need be.")
        parser.add_argument("--dry-run", action="store_true", help="Only show the difference.")
        parser.add_argument(
            "--prune", action="store_true", help="Remove what the file's sections do not list."
        )

    def handle(
        self, *, slug: str, file: BinaryIO, create: bool, dry_run: bool, prune: bool, **_: Any
    ) -> str:
        with file:
            source = file.read(document.MAX_FILE_BYTES + 1)
        try:
            report = apply(slug, document.load(source), dry_run=dry_run, prune=prune, create=create)
        except document.ConfigError as error:
            messages = [f"{file.name}: {message}" for message in error.args]
            raise CommandError("\n".join([*messages, "Nothing was changed."])) from None
        return report.text(dry_run=dry_run)
