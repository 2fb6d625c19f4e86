"""A refresh token works once. Its return means that it was copied, and ends that login."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import AuthenticationFailed

from tenants import tokens
from tenants.accounts import throttle

# Two tabs that renew together, or a quick retry, are no sign of theft.
RACE = timedelta(seconds=30)


def renew(refresh: str) -> dict[str, str]:
    claims = tokens.read(refresh, tokens.Kind.REFRESH)
    user = tokens.user_of(claims) if claims else None
    if not (claims and user and _spend(claims)):
        raise AuthenticationFailed("The refresh token is unknown, used, expired or revoked.")
    return tokens.user_tokens(user, _login(claims))


def _login(claims: tokens.Claims) -> str:
    """A login goes by the id of its first refresh token."""
    return str(claims.get("login") or claims["jti"])


def _spend(claims: tokens.Claims) -> bool:
    now, ended, used = timezone.now(), f"ended {_login(claims)}", f"used {claims['jti']}"
    throttle.forget_old()
    if throttle.is_noted(ended):
        return False
    with transaction.atomic():
        if throttle.note(used, until=datetime.fromtimestamp(claims["exp"], UTC) + RACE):
            return throttle.note(f"just {used}", until=now + RACE)
    if not throttle.is_noted(f"just {used}"):
        throttle.note(ended, until=now + timedelta(seconds=settings.TIDINGS_REFRESH_TOKEN_SECONDS))
    return False
