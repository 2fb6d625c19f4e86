"""Gives each request an id, and logs it by its route: a path or query may hold a token."""

import logging
import random
import re
import sys
import time
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

from django.core.signals import got_request_exception
from django.dispatch import receiver
from django.urls import Resolver404, resolve

from config.logs import request_id

logger = logging.getLogger("config.requests")
HEADER = "X-Request-ID"
USABLE_ID = re.compile(r"[A-Za-z0-9._:=+/-]{1,128}")
NAMED_GROUP = re.compile(r"\(\?P(<\w+>)[^)]*\)|<\w+:(\w+)>")

_raised: ContextVar[BaseException | None] = ContextVar("raised", default=None)


def id_for(given: str) -> str:
    return given if given and USABLE_ID.fullmatch(given) else f"{random.getrandbits(128):032x}"


def serve(
    handler: Callable[..., Iterable[bytes]], meta: dict[str, Any], start_response: Any
) -> Iterable[bytes]:
    began, own_id, status = time.monotonic(), id_for(meta.get("HTTP_X_REQUEST_ID", "")), 0

    def start(line: str, headers: list[tuple[str, str]]) -> Any:
        nonlocal status
        status = int(line[:3])
        return start_response(line, [*headers, (HEADER, own_id)])

    token = request_id.set(own_id)
    try:
        response = handler(meta, start)
        if status >= 400 or logger.isEnabledFor(logging.DEBUG):
            code, seconds = getattr(response, "problem_code", ""), time.monotonic() - began
            _log(meta["REQUEST_METHOD"], meta["PATH_INFO"], status, code, round(seconds, 4))
        return response
    finally:
        request_id.reset(token)


def refused(scope: Any, response: Any) -> None:
    """For a request that was answered before it reached Django."""
    given = dict(scope["headers"]).get(HEADER.lower().encode(), b"").decode("latin1")
    response[HEADER] = id_for(given)
    token = request_id.set(response[HEADER])
    _log(scope["method"], scope["path"], response.status_code, response.problem_code)
    request_id.reset(token)


def _log(method: str, path: str, status: int, code: str, seconds: float | None = None) -> None:
    error = _raised.get()
    _raised.set(None)
    logger.log(
        logging.ERROR if status >= 500 else logging.WARNING if status >= 400 else logging.DEBUG,
        "Request failed" if status >= 400 else "Request served",
        exc_info=error,
        extra={"method": method, "status": status, "code": code, "seconds": seconds} | _place(path),
    )


def _place(path: str) -> dict[str, Any]:
    try:
        match = resolve(path)
    except Resolver404:
        return {"route": "(none)"}
    route = NAMED_GROUP.sub(lambda part: part[1] or f"<{part[2]}>", match.route)
    slug = match.kwargs.get("slug", "")
    return {
        "route": "/" + route.replace("^", "").removesuffix("$").replace("\\", ""),
        "tenant": slug if USABLE_ID.fullmatch(slug) else "",
    }


@receiver(got_request_exception)
def _keep_exception(**_: Any) -> None:
    """For the request's one line. Django's own line is off, as it holds the path."""
    if request_id.get():
        _raised.set(sys.exception())
