from argparse import FileType
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand, CommandError, CommandParser

from notifications.console.as_code import document
from notifications.console.as_code.apply import apply


class Command(BaseCommand):
    help = "Bring a tenant into line with a YAML file: all of it, or nothing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="The tenant is created if there is none.")
        parser.add_argument("file", type=FileType("rb"), help="- is standard input.")
        parser.add_argument("--dry-run", action="store_true", help="Only show the difference.")
        parser.add_argument(
            "--prune", action="store_true", help="Remove what the file's sections do not list."
        )

    def handle(self, *, slug: str, file: BinaryIO, dry_run: bool, prune: bool, **_: Any) -> str:
        with file:
            source = file.read(document.MOST_BYTES + 1)
        try:
            report = apply(slug, document.load(source), dry_run=dry_run, prune=prune)
        except document.Invalid as error:
            faults = [f"{file.name}: {fault}" for fault in error.args]
            raise CommandError("\n".join([*faults, "Nothing was changed."])) from None
        return report.text(dry_run=dry_run)
