"""DRF authentication by bearer token: an API key, an access token or a recipient token."""

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from tenants.access import Caller, find_caller


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Caller, None] | None:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        caller = find_caller(token.strip())
        if caller is None:
            raise AuthenticationFailed("The key or token is unknown, expired or revoked.")
        return caller, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
