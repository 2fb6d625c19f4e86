"""/api/v1/auth: the routes that need no bearer token."""

from typing import Any

from django.contrib.auth.models import update_last_login
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from tenants import tokens
from tenants.accounts import logins, registration, renewals, resets
from tenants.api.bodies import read_body
from tenants.api.serializers import SecretField, Strict
from tenants.models import User

LONGEST_SECRET = 1000
# Anyone may call these routes, and parsed JSON takes many times its size.
MOST_BODY_BYTES = 64 * 1024


class AddressSerializer(Strict):
    email = serializers.EmailField(max_length=254)

    def validate_email(self, email: str) -> str:
        return email.lower()


class LoginSerializer(AddressSerializer):
    password = SecretField(max_length=LONGEST_SECRET)


class RegistrationSerializer(LoginSerializer):
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    invitation = SecretField(
        max_length=LONGEST_SECRET, required=False, help_text="The last part of the mailed link."
    )


class RefreshSerializer(Strict):
    refresh = SecretField(max_length=LONGEST_SECRET)


class NewPasswordSerializer(Strict):
    token = SecretField(max_length=LONGEST_SECRET, help_text="The last part of the mailed link.")
    password = SecretField(max_length=LONGEST_SECRET)


class TokensSerializer(serializers.Serializer[Any]):
    access = serializers.CharField()
    refresh = serializers.CharField()


def _uncached(pair: dict[str, str], status: int = 200) -> Response:
    return Response(pair, status, headers={"Cache-Control": "no-store"})


class AuthView(ViewSet):
    authentication_classes = ()
    permission_classes = ()

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"

    def read(self, schema: type[Strict]) -> Any:
        read_body(self.request._request, MOST_BODY_BYTES)
        return schema().run_validation(self.request.data)

    @extend_schema(request=RegistrationSerializer, responses={201: TokensSerializer})
    def register(self, request: Request) -> Response:
        """Accept an invitation, or sign up if that is open. A member gives their own password."""
        given = self.read(RegistrationSerializer)
        join = registration.accept if "invitation" in given else registration.sign_up
        return _uncached(tokens.user_tokens(join(request, **given)), 201)

    @extend_schema(request=LoginSerializer, responses=TokensSerializer)
    def login(self, request: Request) -> Response:
        """Exchange an email address and a password for tokens."""
        user = logins.check(request, **self.read(LoginSerializer))
        if user is None:
            raise AuthenticationFailed("The email address or the password is wrong.")
        update_last_login(User, user)
        return _uncached(tokens.user_tokens(user))

    @extend_schema(request=RefreshSerializer, responses=TokensSerializer)
    def refresh(self, request: Request) -> Response:
        """Exchange a refresh token, once, for new tokens."""
        return _uncached(renewals.renew(**self.read(RefreshSerializer)))

    @extend_schema(request=AddressSerializer, responses={202: None})
    def ask_reset(self, request: Request) -> Response:
        """Mail a reset link. The answer is the same whether or not the account exists."""
        resets.ask(request, **self.read(AddressSerializer))
        return Response(status=202)

    @extend_schema(request=NewPasswordSerializer, responses={204: None})
    def confirm_reset(self, request: Request) -> Response:
        """Set a new password, which ends the user's tokens and sessions."""
        resets.confirm(**self.read(NewPasswordSerializer))
        return Response(status=204)
