"""`worker`: the Celery worker processes."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.runtime import schema, supervisor
from config.runtime.worker import Worker
from notifications.tasks import QUEUES


class Command(BaseCommand):
    help = "Route events and deliver messages in production."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        supervisor.add_processes_option(parser)
        parser.add_argument(
            "--queues", default=",".join(QUEUES), help="Comma-separated. Default: %(default)s."
        )

    def handle(self, *, processes: int, queues: str, **_: Any) -> None:
        chosen = [name.strip() for name in queues.split(",")]
        for name in chosen:
            if name not in QUEUES:
                raise CommandError(f"No queue is named {name!r}; choose from {', '.join(QUEUES)}.")
        schema.wait_until_migrated()
        self.stdout.write(f"Working on {', '.join(chosen)} with {processes} process(es)")
        supervisor.supervise(lambda _: Worker(chosen), processes)
