"""The WebSocket routes of the live inbox."""

from typing import Any

from channels.routing import URLRouter
from django.urls import re_path

from notifications.inbox.live.consumer import SockJsConsumer, StompConsumer


async def _close(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


_routes: dict[str, Any] = {
    r"^ws(?:/|/websocket)?$": StompConsumer.as_asgi(),
    r"^ws/[^/.]+/[^/.]+/websocket$": SockJsConsumer.as_asgi(),
    r"": _close,
}
socket_router = URLRouter([re_path(pattern, app) for pattern, app in _routes.items()])
