"""The one application on the port: HTTP goes to Django's WSGI handlers, on a pool of threads,
and WebSockets go to Channels.
"""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import Any

from a2wsgi.wsgi import WSGIMiddleware, build_environ

from config import wsgi  # isort: skip  # Sets Django up, which the next import needs.
from config import bodies, request_log
from notifications.centre.live.routes import sockets

# Each thread keeps a database connection.
THREADS = 8
BODY_BYTES_IN_MEMORY = 1024 * 1024

Headers = list[tuple[str, str]]


def _django(environ: Any, start_response: Any) -> Iterable[bytes]:
    body = environ["asgi.scope"]["body"]
    environ["CONTENT_LENGTH"] = str(body.tell())
    environ["wsgi.input"] = body
    body.seek(0)
    return wsgi.application(environ, start_response)


_streaming = WSGIMiddleware(_django, workers=THREADS)


def _whole_response(scope: Any) -> tuple[int, Headers, bytes]:
    head: list[Any] = []
    response: Any = _django(build_environ(scope, scope["body"]), lambda *parts: head.extend(parts))
    with closing(response):
        return response.status_code, head[1], b"".join(response)


async def _answer(send: Any, status: int, headers: Headers, content: bytes) -> None:
    encoded = {name.lower().encode(): value.strip().encode("latin1") for name, value in headers}
    if status != 204:
        encoded[b"content-length"] = b"%d" % len(content)
    await send({"type": "http.response.start", "status": status, "headers": [*encoded.items()]})
    await send({"type": "http.response.body", "body": content})


async def _http(scope: Any, receive: Any, send: Any) -> None:
    if scope["method"] == "POST" and scope["path"].startswith(wsgi.API_PREFIXES):
        # The hot path crosses between thread and loop once; streaming an answer takes four times.
        loop = asyncio.get_running_loop()
        await _answer(
            send, *await loop.run_in_executor(_streaming.executor, _whole_response, scope)
        )
    else:
        await _streaming(scope, receive, send)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        await sockets(scope, receive, send)
        return
    if scope["type"] != "http":
        await _streaming(scope, receive, send)
        return
    with SpooledTemporaryFile(BODY_BYTES_IN_MEMORY) as body:
        try:
            await bodies.receive_body(scope, receive, body)
        except bodies.TooLarge:
            refusal = bodies.refusal()
            request_log.refused(scope, refusal)
            await _answer(send, refusal.status_code, [*refusal.items()], refusal.content)
        except bodies.Disconnected:
            pass
        else:
            await _http({**scope, "body": body}, receive, send)
