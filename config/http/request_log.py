"""Gives each request an id, and logs its route. Paths and queries may hold tokens."""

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
SAFE_ID = re.compile(r"[A-Za-z0-9._:=+/-]{1,128}")
NAMED_GROUP = re.compile(r"\(\?P(<\w+>)[^)]*\)|<\w+:(\w+)>")

_request_error: ContextVar[BaseException | None] = ContextVar("request_error", default=None)


def _choose_id(given: str) -> str:
    return given if given and SAFE_ID.fullmatch(given) else f"{random.getrandbits(128):032x}"


def serve_and_log(
    handler: Callable[..., Iterable[bytes]], meta: dict[str, Any], start_response: Any
) -> Iterable[bytes]:
    started, this_id, status = time.monotonic(), _choose_id(meta.get("HTTP_X_REQUEST_ID", "")), 0

    def start(line: str, headers: list[tuple[str, str]]) -> Any:
        nonlocal status
        status = int(line[:3])
        return start_response(line, [*headers, (HEADER, this_id)])

    token = request_id.set(this_id)
    try:
        response = handler(meta, start)
        if status >= 400 or logger.isEnabledFor(logging.DEBUG):
            code, seconds = getattr(response, "problem_code", ""), time.monotonic() - started
            _log(meta["REQUEST_METHOD"], meta["PATH_INFO"], status, code, round(seconds, 4))
        return response
    finally:
        request_id.reset(token)


def log_rejected(scope: Any, response: Any) -> None:
    """Add an id to the response of a request that never reached Django, and log it."""
    given = dict(scope["headers"]).get(HEADER.lower().encode(), b"").decode("latin1")
    response[HEADER] = _choose_id(given)
    token = request_id.set(response[HEADER])
    _log(scope["method"], scope["path"], response.status_code, response.problem_code)
    request_id.reset(token)


def _log(method: str, path: str, status: int, code: str, seconds: float | None = None) -> None:
    error = _request_error.get()
    _request_error.set(None)
    fields = {"method": method, "status": status, "code": code, "seconds": seconds}
    logger.log(
        logging.ERROR if status >= 500 else logging.WARNING if status >= 400 else logging.DEBUG,
        "Request failed" if status >= 400 else "Request served",
        exc_info=error,
        extra=fields | _route_fields(path),
    )


def _route_fields(path: str) -> dict[str, Any]:
    try:
        match = resolve(path)
    except Resolver404:
        return {"route": "(none)"}
    route = NAMED_GROUP.sub(lambda part: part[1] or f"<{part[2]}>", match.route)
    slug = match.kwargs.get("slug", "")
    return {
        "route": "/" + route.replace("^", "").removesuffix("$").replace("\\", ""),
        "tenant": slug if SAFE_ID.fullmatch(slug) else "",
    }


@receiver(got_request_exception)
def _save_exception(**_: Any) -> None:
    """Save the exception for `_log`. Django's own log line is off, because it holds the path."""
    if request_id.get():
        _request_error.set(sys.exception())
