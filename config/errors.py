"""Errors that no view answers: a problem document for a program, a page for a person."""

import sys

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from tenants.api import problems

FOR_PROGRAMS = ("/api/", "/webhooks/", "/callbacks/")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.startswith(FOR_PROGRAMS):
        return defaults.page_not_found(request, exception)
    hint = " Paths have no trailing slash." if request.path.endswith("/") else ""
    return problems.document(404, "not_found", f"There is no such path.{hint}")


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith(FOR_PROGRAMS):
        return defaults.server_error(request)
    error = sys.exception()
    known = problems.handle(error, None) if isinstance(error, Exception) else None
    return known or problems.document(500, "internal_error", "Something went wrong on our side.")
