"""`smtp`: the SMTP server process."""

import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from config.runtime import process, schema
from config.runtime.smtp import SmtpServer


class Command(BaseCommand):
    help = "Accept email by SMTP in production."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=os.environ.get("TIDINGS_HOST") or "0.0.0.0")
        parser.add_argument("--port", type=int, default=settings.TIDINGS_SMTP_PORT or 2525)

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        schema.wait_until_migrated()
        server = SmtpServer(host, port)
        self.stdout.write(f"Serving SMTP on {host}:{port}")
        process.run(server)
