"""`up`: runs all of Tidings in one process."""

import json
import os
import shlex
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection

from config.runtime import process, schema, web
from config.runtime.beat import Beat
from config.runtime.worker import Worker
from notifications.demo import Demo, set_up_demo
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
        # These are imported only if they are enabled, to keep the usual start quick and small.
        if grpc_port is not None:
            from config.runtime.rpc import RpcServer

            services.append(RpcServer(HOST, grpc_port))
        if settings.TIDINGS_SMTP_PORT:
            from config.runtime.smtp import SmtpServer

            services.append(SmtpServer(HOST, settings.TIDINGS_SMTP_PORT))
        if settings.TIDINGS_INTAKE_URL:
            from notifications.intake.rabbitmq.consumer import Consumer

            services.append(Consumer())
        self.stdout.write(_welcome_message(url, set_up_demo()))
        self.stdout.flush()
        connection.close()
        process.run(*services)


def _welcome_message(local_url: str, demo: Demo | None) -> str:
    lines = ["Tidings is running.", "", f"  Admin:     {settings.TIDINGS_PUBLIC_URL}/admin/"]
    if settings.TIDINGS_SMTP_PORT:
        lines.append(f"  SMTP:      {HOST}:{settings.TIDINGS_SMTP_PORT}")
    if demo:
        lines += [
            f"  Email:     {demo.email}",
            f"  Password:  {demo.password}",
            f"  Inbox:     {settings.TIDINGS_PUBLIC_URL}/demo/inbox",
            "",
            "The password and the key below are shown only once. Send a first event:",
            "",
            f"  {_curl_command(local_url, demo)}",
        ]
    return "\n".join([*lines, "", ""])


def _curl_command(url: str, demo: Demo) -> str:
    events_url = f"{url}/api/v1/tenants/{demo.slug}/events"
    headers = "-H", f"Authorization: Bearer {demo.api_key}", "-H", "Content-Type: application/json"
    return shlex.join(["curl", events_url, *headers, "-d", json.dumps(demo.event)])
