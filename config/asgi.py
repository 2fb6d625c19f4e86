"""The one application on the port: HTTP goes to Django's WSGI handlers, on a pool of threads,
and WebSockets go to Channels.
"""

import asyncio
from collections.abc import Iterable
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import Any

from a2wsgi.wsgi import WSGIMiddleware, build_environ
from rest_framework.exceptions import APIException

from config import wsgi  # isort: skip  # Sets Django up, which the next import needs.
from config import bodies, request_log, turns
from notifications.centre.live.routes import sockets
from tenants.api import problems

BODY_BYTES_IN_MEMORY = 1024 * 1024

Headers = list[tuple[str, str]]


def _django(environ: Any, start_response: Any) -> Iterable[bytes]:
    body = environ["asgi.scope"]["body"]
    environ["CONTENT_LENGTH"] = str(body.tell())
    environ["wsgi.input"] = body
    body.seek(0)
    return wsgi.application(environ, start_response)


_streaming = WSGIMiddleware(_django, workers=turns.THREADS)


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


async def _call_api(scope: Any) -> tuple[int, Headers, bytes]:
    """Crosses between thread and loop once; streaming an answer takes four times."""
    loop = asyncio.get_running_loop()
    if (share := turns.api_share(scope)) is None:
        return await loop.run_in_executor(_streaming.executor, _whole_response, scope)
    # The turn ends before the answer is written, so a client that does not read it holds none.
    async with turns.turn(share):
        return await loop.run_in_executor(_streaming.executor, _whole_response, scope)


async def _http(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"].startswith(wsgi.API_PREFIXES):
        await _answer(send, *await _call_api(scope))
    elif share := await turns.admin_share(scope, _streaming.executor):
        async with turns.turn(share):
            await _streaming(scope, receive, send)
    else:
        await _streaming(scope, receive, send)


async def _refuse(scope: Any, send: Any, error: APIException) -> None:
    refusal: Any = problems.handle(error, None)
    if refusal.status_code == 413:
        # The rest of the body may be unread.
        refusal["Connection"] = "close"
    request_log.refused(scope, refusal)
    await _answer(send, refusal.status_code, [*refusal.items()], refusal.content)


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
            await _http({**scope, "body": body}, receive, send)
        except APIException as error:
            await _refuse(scope, send, error)
        except bodies.Disconnected:
            pass
