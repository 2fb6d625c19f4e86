"""Django's WSGI handlers: one for browsers, and a lean one for programs."""

import os
from collections.abc import Iterable
from typing import Any

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.middleware.security import SecurityMiddleware
from django.utils.module_loading import import_string

from config import request_log

API_PREFIXES = ("/api/v1/", "/webhooks/", "/callbacks/")
# A probe names the host as it likes, and it is the browser middleware that checks hosts.
LEAN_PREFIXES = (*API_PREFIXES, "/healthz", "/readyz", "/metrics")


class LeanHandler(WSGIHandler):
    """Programs use no sessions, cookies or static files, so their requests skip that middleware."""

    def load_middleware(self, is_async: bool = False) -> None:
        self._view_middleware: list[Any] = []
        self._template_response_middleware: list[Any] = []
        self._exception_middleware: list[Any] = []
        view = convert_exception_to_response(self._get_response)  # type: ignore[attr-defined]
        hiding = import_string("notifications.recipients.hiding.middleware")
        self._middleware_chain = SecurityMiddleware(hiding(view))


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
for_browsers = get_wsgi_application()
for_programs = LeanHandler()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    handler = for_programs if environ["PATH_INFO"].startswith(LEAN_PREFIXES) else for_browsers
    return request_log.serve(handler, environ, start_response)
