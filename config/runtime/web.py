"""The HTTP server."""

import os
import socket
from importlib import import_module

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from django.utils.module_loading import import_string

APPLICATION = "config.asgi.application"
MAX_WEBSOCKET_MESSAGE_BYTES = 64 * 1024


def listen(host: str, port: int, *, reuse_port: bool = False) -> socket.socket:
    if not 0 < port < 65_536:
        raise CommandError(f"The port must be between 1 and 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port),
            family=family,
            backlog=2048,
            reuse_port=reuse_port,
            dualstack_ipv6=host == "::",
        )
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise CommandError(f"Cannot listen on {host}:{port}: {reason}.") from None


def listen_per_process(host: str, port: int, count: int) -> list[socket.socket]:
    """Open a socket for each process. With a shared one, one process accepts a whole burst."""
    # First without SO_REUSEPORT, to find out whether another install has the port.
    listen(host, port).close()
    return [listen(host, port, reuse_port=True) for _ in range(count)]


def preload() -> None:
    """Import the views now, rather than during each process's first request."""
    import_string(APPLICATION)
    import_module(settings.ROOT_URLCONF)


class WebServer:
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        config = uvicorn.Config(
            import_string(APPLICATION),
            lifespan="off",
            log_config=None,
            # Query strings carry tokens and addresses.
            access_log=False,
            # So do uvicorn's lines about WebSockets, which have the level INFO.
            log_level="warning",
            ws_max_size=MAX_WEBSOCKET_MESSAGE_BYTES,
            # Compression would keep two zlib buffers for every idle WebSocket.
            ws_per_message_deflate=False,
            server_header=False,
            # Longer than a load balancer's usual 60 s, so that the balancer closes first.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=20,
        )
        self.server = uvicorn.Server(config)

    def run(self) -> None:
        self.server.run([self.listener])

    def stop(self) -> None:
        self.server.should_exit = True
