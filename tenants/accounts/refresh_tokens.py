"""Refresh token rotation. A token works once: reuse suggests theft, and revokes the login."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from rest_framework.exceptions import AuthenticationFailed

from tenants import tokens
from tenants.accounts import throttle

# Reuse within this time is no sign of theft: two tabs may refresh together, or a client retry.
REUSE_GRACE = timedelta(seconds=30)


def renew(refresh: str) -> dict[str, str]:
    claims = tokens.verify(refresh, tokens.TokenType.REFRESH)
    user = tokens.user_of(claims) if claims else None
    if not (claims and user and _use_token(claims)):
        raise AuthenticationFailed("The refresh token is unknown, used, expired or revoked.")
    return tokens.user_tokens(user, _login_id(claims))


def _login_id(claims: tokens.Claims) -> str:
    """A login's id is the id of its first refresh token."""
    return str(claims.get("login") or claims["jti"])


def _use_token(claims: tokens.Claims) -> bool:
    """Mark the token as used, and return whether it was still usable."""
    now, ended, used = timezone.now(), f"ended {_login_id(claims)}", f"used {claims['jti']}"
    throttle.delete_expired()
    if throttle.is_marked(ended):
        return False
    with transaction.atomic():
        if throttle.mark(used, until=datetime.fromtimestamp(claims["exp"], UTC) + REUSE_GRACE):
            return throttle.mark(f"just {used}", until=now + REUSE_GRACE)
    if not throttle.is_marked(f"just {used}"):
        throttle.mark(ended, until=now + timedelta(seconds=settings.TIDINGS_REFRESH_TOKEN_SECONDS))
    return False
