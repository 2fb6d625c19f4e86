"""The JWTs of users and recipients. Each names its kind, and serves as no other."""

from datetime import timedelta
from enum import StrEnum
from typing import Any

from django.conf import settings
from django.utils.crypto import salted_hmac
from rest_framework_simplejwt.exceptions import TokenError
from rest_framework_simplejwt.tokens import Token, UntypedToken

from tenants.models import User

Claims = dict[str, Any]


class Kind(StrEnum):
    ACCESS = "access"
    REFRESH = "refresh"
    RECIPIENT = "recipient"


class _Issued(Token):
    def __init__(self, kind: Kind, seconds: int, **claims: Any) -> None:
        self.token_type, self.lifetime = kind, timedelta(seconds=seconds)
        super().__init__()
        self.payload.update(claims)


def recipient_token(tenant_id: int, recipient_id: str) -> str:
    seconds = settings.TIDINGS_RECIPIENT_TOKEN_SECONDS
    return str(_Issued(Kind.RECIPIENT, seconds, tenant_id=tenant_id, recipient=recipient_id))


def user_tokens(user: User, login: str = "") -> dict[str, str]:
    """`login` names the login that these tokens renew."""
    claims = {"user_id": user.pk, "stamp": _stamp(user), "login": login}
    return {
        "access": str(_Issued(Kind.ACCESS, settings.TIDINGS_ACCESS_TOKEN_SECONDS, **claims)),
        "refresh": str(_Issued(Kind.REFRESH, settings.TIDINGS_REFRESH_TOKEN_SECONDS, **claims)),
    }


def read(token: str, *kinds: Kind) -> Claims | None:
    """The claims of a token that we signed, that has not expired, and is of one of these kinds."""
    if not token.isascii():
        return None
    try:
        claims = UntypedToken(token).payload  # type: ignore[arg-type]
    except TokenError:
        return None
    return claims if claims.get("token_type") in kinds else None


def user_of(claims: Claims) -> User | None:
    """The token's user, unless they have since been deactivated or changed their password."""
    user = User.objects.filter(pk=claims["user_id"], is_active=True).first()
    return user if user and _stamp(user) == claims["stamp"] else None


def _stamp(user: User) -> str:
    return salted_hmac(__name__, user.password, algorithm="sha256").hexdigest()[:32]
