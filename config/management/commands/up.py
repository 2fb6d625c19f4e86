import os
from argparse import ArgumentParser
from collections.abc import Iterator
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
        parser.add_argument("--grpc-port", type=int, help="Also serve gRPC, on this port.")

    def handle(self, *, port: int, grpc_port: int | None = None, **_: Any) -> None:
        # Whatever can fail comes before the demo, whose password is shown only once.
        listener = web.listen(HOST, port)
        url = f"http://{HOST}:{port}"
        if "TIDINGS_PUBLIC_URL" not in os.environ:
            settings.TIDINGS_PUBLIC_URL = url
        schema.migrate()
        web.preload()
        services: list[process.Service] = [web.WebServer(listener), Worker(QUEUES), Beat()]
        services += _entrances(grpc_port)
        self.stdout.write(welcome(url, set_up_demo()))
        self.stdout.flush()
        connection.close()
        process.run(*services)


def _entrances(grpc_port: int | None) -> Iterator[process.Service]:
    """Imported only when asked for, to keep the usual start quick and small."""
    if grpc_port is not None:
        from config.runtime.rpc import RpcServer

        yield RpcServer(HOST, grpc_port)
    if settings.TIDINGS_INTAKE_URL:
        from notifications.intake.broker.consumer import Consumer

        yield Consumer()
