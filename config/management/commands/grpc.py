"""`grpc`: the gRPC server process."""

import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from config.runtime import process, schema
from config.runtime.rpc import RpcServer


class Command(BaseCommand):
    help = "Serve the gRPC API in production."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=os.environ.get("TIDINGS_HOST") or "0.0.0.0")
        port = os.environ.get("TIDINGS_GRPC_PORT") or "9090"
        parser.add_argument("--port", type=int, default=port)

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        schema.wait_until_migrated()
        server = RpcServer(host, port)
        self.stdout.write(f"Serving gRPC on {host}:{port}")
        process.run(server)
