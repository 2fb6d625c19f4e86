"""The error pages. On an API path, a 404 or a 500 is a problem document instead."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from tenants.admin.errors import error_page
from tenants.api import problems

JSON_PATH_PREFIXES = ("/api/", "/webhooks/", "/callbacks/")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "Its address or its form is not valid, or is too large. Nothing was changed."
    return _plain_page(400, "This request cannot be read", text)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "Your role does not allow it. An owner of the tenant can change your role."
    return error_page(request, 403, "You may not do this", text)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = (
        "Nothing was saved. You may have logged in again since you opened it, or your browser"
        " blocks cookies. Go back, reload the page and try again."
    )
    return error_page(request, 403, "This form has expired", text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path.startswith(JSON_PATH_PREFIXES):
        text = "The link may be wrong, or what it led to was deleted or is not yours to see."
        return error_page(request, 404, "This page does not exist", text)
    hint = " Paths have no trailing slash." if request.path.endswith("/") else ""
    return problems.problem_response(404, "not_found", f"There is no such path.{hint}")


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path.startswith(JSON_PATH_PREFIXES):
        return _plain_page(500, "Something went wrong on our side", "Try again in a moment.")
    error = sys.exception()
    if isinstance(error, Exception) and (problem := problems.handle_exception(error, None)):
        return problem
    return problems.problem_response(500, "internal_error", "Something went wrong on our side.")


def _plain_page(status: int, title: str, text: str) -> HttpResponse:
    """Needs neither the user nor the database, because the request may have failed before them."""
    page = render_to_string("error.html", {"title": title, "text": text})
    return HttpResponse(page, status=status)
