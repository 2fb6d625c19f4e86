"""Throttles account actions. Counts are in the database, so all processes share them."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from rest_framework.exceptions import Throttled

from tenants.models import ThrottleCount
from tenants.models.keys import digest_of

# Multiplies the limit of a count that many legitimate users may share, such as an IP address's.
SHARED_MULTIPLIER = 10


def client_ip(request: HttpRequest | None) -> str:
    """The client's IP address. The server has already applied a trusted proxy's header."""
    return request.META.get("REMOTE_ADDR", "") if request else ""


def count_attempt(key: str, multiplier: int = 1) -> None:
    """Count an attempt or raise Throttled. Call it first, or parallel attempts pass the limit."""
    now = timezone.now()
    until = now + timedelta(seconds=settings.TIDINGS_LOGIN_WINDOW_SECONDS)
    delete_expired()
    with transaction.atomic():
        row, _ = ThrottleCount.objects.select_for_update().get_or_create(
            {"until": until}, digest=digest_of(key)
        )
        if row.count >= multiplier * settings.TIDINGS_LOGIN_TRIES:
            raise Throttled((row.until - now).total_seconds(), "Too many attempts.")
        row.count += 1
        row.save()


def refund_attempt(*keys: str) -> None:
    rows = ThrottleCount.objects.filter(pk__in=map(digest_of, keys), count__gt=0)
    rows.update(count=F("count") - 1)


def mark(key: str, until: datetime) -> bool:
    """Store the key until the given time. Return whether it is new."""
    defaults = {"until": until, "count": 1}
    return ThrottleCount.objects.get_or_create(defaults, digest=digest_of(key))[1]


def is_marked(key: str) -> bool:
    return ThrottleCount.objects.filter(pk=digest_of(key)).exists()


def delete_expired() -> None:
    ThrottleCount.objects.filter(until__lte=timezone.now()).delete()
