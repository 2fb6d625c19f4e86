"""Counts tries in the database, so that limits hold across processes and without Redis."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from rest_framework.exceptions import Throttled

from tenants.models import Tries
from tenants.models.keys import digest_of

# How many times the usual limit applies where many honest people share a count.
SHARED = 10


def client_of(request: HttpRequest | None) -> str:
    """The server has already put in the address that a trusted proxy forwarded."""
    return request.META.get("REMOTE_ADDR", "") if request else ""


def spend(what: str, times: int = 1) -> None:
    """Count a try before it is made, so that parallel tries cannot pass the limit."""
    now = timezone.now()
    until = now + timedelta(seconds=settings.TIDINGS_LOGIN_WINDOW_SECONDS)
    forget_old()
    with transaction.atomic():
        tries, _ = Tries.objects.select_for_update().get_or_create(
            {"until": until}, digest=digest_of(what)
        )
        if tries.count >= times * settings.TIDINGS_LOGIN_TRIES:
            raise Throttled((tries.until - now).total_seconds(), "Too many tries.")
        tries.count += 1
        tries.save()


def refund(*whats: str) -> None:
    Tries.objects.filter(pk__in=map(digest_of, whats), count__gt=0).update(count=F("count") - 1)


def note(what: str, until: datetime) -> bool:
    """Remember that something happened; answer whether this is the first time."""
    return Tries.objects.get_or_create({"until": until, "count": 1}, digest=digest_of(what))[1]


def is_noted(what: str) -> bool:
    return Tries.objects.filter(pk=digest_of(what)).exists()


def forget_old() -> None:
    Tries.objects.filter(until__lte=timezone.now()).delete()
