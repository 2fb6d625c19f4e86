"""The Prometheus endpoint. It needs the metrics token, or an operator's key that may read."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from notifications.metrics import MetricsCollector
from tenants.access import Right, find_caller
from tenants.api import problems


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if error := _authorization_error(token.strip() if scheme.lower() == "bearer" else ""):
        return error
    return HttpResponse(generate_latest(MetricsCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _authorization_error(token: str) -> HttpResponse | None:
    if token and constant_time_compare(token, settings.TIDINGS_METRICS_TOKEN):
        return None
    detail = "Send TIDINGS_METRICS_TOKEN, or an operator's key that may read, as a bearer token."
    if not (token and (caller := find_caller(token))):
        response = problems.problem_response(401, "not_authenticated", detail)
        response["WWW-Authenticate"] = "Bearer"
        return response
    if caller.is_operator and Right.READ in caller.rights:
        return None
    return problems.problem_response(403, "permission_denied", detail)
