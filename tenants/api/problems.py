"""Converts errors to RFC 9457 problem documents."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpResponse
from rest_framework import exceptions
from rest_framework.settings import api_settings

from tenants import jsontext

logger = logging.getLogger(__name__)
MAX_FIELD_ERRORS = 100


class Problem(exceptions.APIException):
    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(detail, code)
        self.status_code = status


def too_large_error(what: str, limit: int) -> Problem:
    return Problem(413, "too_large", f"{what} is larger than the limit of {limit:,} bytes.")


def field_errors(detail: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Flatten DRF's nested errors to (`steps[0].channel`, message) pairs."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            if name == api_settings.NON_FIELD_ERRORS_KEY:
                yield from field_errors(inner, path)
            elif isinstance(name, int):
                yield from field_errors(inner, f"{path}[{name}]")
            else:
                yield from field_errors(inner, f"{path}.{name}" if path else name)
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from field_errors(inner, path if isinstance(inner, str) else f"{path}[{index}]")
    else:
        yield path, str(detail)


def error_messages(error: exceptions.APIException) -> Iterator[str]:
    """Each error as one line, which begins with its field."""
    for field, message in field_errors(error.detail):
        yield f"{field}: {message}" if field else message


def first_error_message(error: exceptions.ValidationError) -> str:
    return next(error_messages(error))


def problem_response(status: int, code: str, detail: str, **more: Any) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    if status == 400:
        more.setdefault("errors", [{"field": "", "message": detail}])
    content = jsontext.encode({**body, "code": code, "detail": detail, **more})
    response = HttpResponse(content, status=status, content_type="application/problem+json")
    vars(response)["problem_code"] = code  # For the request's log line.
    return response


def handle_exception(error: Exception, context: Any) -> HttpResponse | None:
    if isinstance(error, exceptions.ValidationError):
        found = list(field_errors(error.detail))[:MAX_FIELD_ERRORS]
        errors = [{"field": field, "message": message} for field, message in found]
        return problem_response(400, "invalid", first_error_message(error), errors=errors)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    # Django raises this for a bad request, such as a form with too many fields.
    if isinstance(error, SuspiciousOperation):
        error = Problem(400, "invalid", f"The request cannot be read. {error}")
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database is unavailable: %s", error)
        response = problem_response(503, "unavailable", "The database is unavailable. Try again.")
        response["Retry-After"] = "1"
        return response
    if not isinstance(error, exceptions.APIException):
        return None
    response = problem_response(error.status_code, str(error.get_codes()), str(error.detail))
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(wait)
    return response
