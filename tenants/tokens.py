"""Issues and verifies the JWTs of users and recipients. A token is valid only for its own type."""

from datetime import timedelta
from enum import StrEnum
from typing import Any

from django.conf import settings
from django.utils.crypto import salted_hmac
from rest_framework_simplejwt.exceptions import TokenError
from rest_framework_simplejwt.tokens import Token, UntypedToken

from tenants.models import User

Claims = dict[str, Any]


class TokenType(StrEnum):
    ACCESS = "access"
    REFRESH = "refresh"
    RECIPIENT = "recipient"


class _NewToken(Token):
    def __init__(self, token_type: TokenType, seconds: int, **claims: Any) -> None:
        self.token_type, self.lifetime = token_type, timedelta(seconds=seconds)
        super().__init__()
        self.payload.update(claims)


def recipient_token(tenant_id: int, recipient_id: str) -> str:
    seconds = settings.TIDINGS_RECIPIENT_TOKEN_SECONDS
    return str(_NewToken(TokenType.RECIPIENT, seconds, tenant_id=tenant_id, recipient=recipient_id))


def user_tokens(user: User, login: str = "") -> dict[str, str]:
    """A new access token and refresh token. On a refresh, `login` is the id of the login."""
    claims = {"user_id": user.pk, "stamp": _password_stamp(user), "login": login}
    access = _NewToken(TokenType.ACCESS, settings.TIDINGS_ACCESS_TOKEN_SECONDS, **claims)
    refresh = _NewToken(TokenType.REFRESH, settings.TIDINGS_REFRESH_TOKEN_SECONDS, **claims)
    return {"access": str(access), "refresh": str(refresh)}


def verify(token: str, *types: TokenType) -> Claims | None:
    """The token's claims, if we signed it, it has not expired, and it has one of these types."""
    if not token.isascii():
        return None
    try:
        claims = UntypedToken(token).payload  # type: ignore[arg-type]
    except TokenError:
        return None
    return claims if claims.get("token_type") in types else None


def user_of(claims: Claims) -> User | None:
    """The token's user, unless they have since been deactivated or changed their password."""
    user = User.objects.filter(pk=claims["user_id"], is_active=True).first()
    return user if user and _password_stamp(user) == claims["stamp"] else None


def _password_stamp(user: User) -> str:
    # The module's name is the salt, so renaming the module logs every user out.
    return salted_hmac(__name__, user.password, algorithm="sha256").hexdigest()[:32]
