import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection

from config.runtime import process, schema, web
from config.runtime.beat import Beat
from config.runtime.welcome import welcome
from config.runtime.worker import Worker
from notifications.console.demo import set_up_demo
from notifications.tasks import QUEUES

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Migrate, then run the web server, a worker and beat in one process on 127.0.0.1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, port: int, **_: Any) -> None:
        # Whatever can fail comes before the demo, whose password is shown only once.
        listener = web.listen(HOST, port)
        url = f"http://{HOST}:{port}"
        if "TIDINGS_PUBLIC_URL" not in os.environ:
            settings.TIDINGS_PUBLIC_URL = url
        schema.migrate()
        web.preload()
        services = (web.WebServer(listener), Worker(QUEUES), Beat())
        self.stdout.write(welcome(url, set_up_demo()))
        self.stdout.flush()
        connection.close()
        process.run(*services)
