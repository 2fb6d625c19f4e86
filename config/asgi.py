"""The ASGI application: HTTP goes to Django on a thread pool, and WebSockets go to Channels."""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import Any

from a2wsgi.wsgi import WSGIMiddleware, build_environ
from rest_framework.exceptions import APIException

from config import wsgi  # isort: skip  # Sets Django up, which the next import needs.
from config.http import bodies, concurrency, request_log
from notifications.api.socket_urls import socket_router
from tenants.api import problems

MAX_BODY_BYTES_IN_MEMORY = 1024 * 1024

Headers = list[tuple[str, str]]


def _call_django(environ: Any, start_response: Any) -> Iterable[bytes]:
    body = environ["asgi.scope"]["body"]
    environ["CONTENT_LENGTH"] = str(body.tell())
    environ["wsgi.input"] = body
    body.seek(0)
    return wsgi.application(environ, start_response)


_wsgi_adapter = WSGIMiddleware(_call_django, workers=concurrency.WEB_THREADS)


def _buffered_response(scope: Any) -> tuple[int, Headers, bytes]:
    head: list[Any] = []
    response: Any = _call_django(
        build_environ(scope, scope["body"]), lambda *parts: head.extend(parts)
    )
    with closing(response):
        return response.status_code, head[1], b"".join(response)


async def _send_response(send: Any, status: int, headers: Headers, content: bytes) -> None:
    encoded = {name.lower().encode(): value.strip().encode("latin1") for name, value in headers}
    if status != 204:
        encoded[b"content-length"] = b"%d" % len(content)
    await send({"type": "http.response.start", "status": status, "headers": [*encoded.items()]})
    await send({"type": "http.response.body", "body": content})


async def _call_api(scope: Any) -> tuple[int, Headers, bytes]:
    """Buffer the response: that switches between thread and event loop once, not four times."""
    loop = asyncio.get_running_loop()
    # The slot is released before the response is written, so a slow reader does not hold it.
    async with concurrency.api_slot(scope, scope["body"].tell()):
        return await loop.run_in_executor(_wsgi_adapter.executor, _buffered_response, scope)


async def _serve_http(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"].startswith(wsgi.API_PREFIXES):
        await _send_response(send, *await _call_api(scope))
    elif group := await concurrency.admin_group(scope, _wsgi_adapter.executor):
        async with concurrency.slot(group):
            await _wsgi_adapter(scope, receive, send)
    else:
        await _wsgi_adapter(scope, receive, send)


async def _send_error(scope: Any, send: Any, error: APIException) -> None:
    response: Any = problems.handle_exception(error, None)
    if response.status_code == 413:
        # The rest of the body may be unread.
        response["Connection"] = "close"
    request_log.log_rejected(scope, response)
    await _send_response(send, response.status_code, [*response.items()], response.content)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        await socket_router(scope, receive, send)
    elif scope["type"] != "http":
        await _wsgi_adapter(scope, receive, send)
    else:
        with SpooledTemporaryFile(MAX_BODY_BYTES_IN_MEMORY) as body:
            try:
                if await bodies.receive_body(scope, receive, body):
                    await _serve_http({**scope, "body": body}, receive, send)
            except APIException as error:
                await _send_error(scope, send, error)
