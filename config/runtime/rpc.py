"""The gRPC server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import grpc
from django.conf import settings
from django.core.management import CommandError
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from config.runtime import web
from notifications.intake.rpc import service
from notifications.intake.rpc.schema import SERVICE

THREADS = 4
MAX_SHUTDOWN_SECONDS = 20


class RpcServer:
    def __init__(self, host: str, port: int) -> None:
        # gRPC's own error would not say why the port is unavailable.
        web.listen(host, port).close()
        self.loop = asyncio.new_event_loop()
        self.stopped = asyncio.Event()
        self.threads = ThreadPoolExecutor(THREADS, "rpc")
        bracketed_host = f"[{host}]" if ":" in host else host
        self.loop.run_until_complete(self._create_server(bracketed_host, port))

    async def _create_server(self, host: str, port: int) -> None:
        self.server = grpc.aio.server(
            handlers=[service.build_handler(self.threads)],
            options=[
                ("grpc.max_receive_message_length", settings.TIDINGS_MAX_REQUEST_BYTES),
                # Otherwise a second install on the same port would silently get some of the calls.
                ("grpc.so_reuseport", 0),
            ],
        )
        self.health = health.aio.HealthServicer()
        await self.health.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self.health, self.server)
        names = (SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME)
        reflection.enable_server_reflection(names, self.server)
        try:
            self.server.add_insecure_port(f"{host}:{port}")
        except RuntimeError:
            raise CommandError(f"Cannot listen on {host}:{port}.") from None

    async def _serve(self) -> None:
        await self.server.start()
        await self.stopped.wait()
        await self.health.enter_graceful_shutdown()
        await self.server.stop(MAX_SHUTDOWN_SECONDS)

    def run(self) -> None:
        with self.threads:
            self.loop.run_until_complete(self._serve())

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self.stopped.set)
