"""The WSGI application. It runs API_MIDDLEWARE for the API, and MIDDLEWARE for pages."""

import os
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application

from config.http import request_log

API_PREFIXES = ("/api/v1/", "/webhooks/", "/callbacks/")
# A probe may send any Host header, which CommonMiddleware would reject.
API_MIDDLEWARE_PREFIXES = (*API_PREFIXES, "/healthz", "/readyz", "/metrics")


def _handler_with(middleware: list[str]) -> WSGIHandler:
    """Django takes no list as an argument: a handler reads MIDDLEWARE once, when it is built."""
    original, settings.MIDDLEWARE = settings.MIDDLEWARE, middleware
    try:
        return WSGIHandler()
    finally:
        settings.MIDDLEWARE = original


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
page_handler = get_wsgi_application()
api_handler = _handler_with(settings.API_MIDDLEWARE)


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    is_api = environ["PATH_INFO"].startswith(API_MIDDLEWARE_PREFIXES)
    handler = api_handler if is_api else page_handler
    return request_log.serve_and_log(handler, environ, start_response)
