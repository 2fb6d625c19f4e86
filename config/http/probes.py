"""Probes for load balancers and orchestrators."""

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from kombu.exceptions import OperationalError

from config.celery import app

# Short, or a frozen broker would time out the probe, and no web process would get traffic.
BROKER_TIMEOUT_SECONDS = 0.5
TIMEOUT_OPTIONS = ("socket_connect_timeout", "socket_timeout", "read_timeout", "write_timeout")


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    """Ready means that events can be accepted, which needs the database but not the broker."""
    checks = {"database": _database_status(), "broker": _broker_status()}
    if checks["database"] != "ok":
        return JsonResponse({"status": "unavailable", **checks}, status=503)
    return JsonResponse({"status": "ok" if checks["broker"] == "ok" else "degraded", **checks})


def _database_status() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return "down"
    return "ok"


def _broker_status() -> str:
    options = dict.fromkeys(TIMEOUT_OPTIONS, BROKER_TIMEOUT_SECONDS)
    try:
        with app.connection_for_write(
            connect_timeout=BROKER_TIMEOUT_SECONDS, transport_options=options
        ) as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError:
        return "down"
    return "ok"
