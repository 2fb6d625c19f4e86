"""`web`: the HTTP server processes."""

import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from config.runtime import schema, supervisor, web


class Command(BaseCommand):
    help = "Serve the API and the admin in production."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=os.environ.get("TIDINGS_HOST") or "0.0.0.0")
        parser.add_argument("--port", type=int, default=os.environ.get("PORT") or "8000")
        supervisor.add_processes_option(parser)

    def handle(self, *, host: str, port: int, processes: int, **_: Any) -> None:
        web.preload()
        schema.wait_until_migrated()
        listeners = web.listen_per_process(host, port, processes)
        self.stdout.write(f"Serving on {host}:{port} with {processes} process(es)")
        supervisor.supervise(lambda index: web.WebServer(listeners[index]), processes, listeners)
