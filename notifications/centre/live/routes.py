from typing import Any

from channels.routing import URLRouter
from django.urls import re_path

from notifications.centre.live.consumer import StompConsumer
from notifications.centre.live.sockjs import SockJsConsumer


async def _refuse(scope: Any, receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


_routes: dict[str, Any] = {
    r"^ws(?:/|/websocket)?$": StompConsumer.as_asgi(),
    r"^ws/[^/.]+/[^/.]+/websocket$": SockJsConsumer.as_asgi(),
    r"": _refuse,
}
sockets = URLRouter([re_path(pattern, application) for pattern, application in _routes.items()])
