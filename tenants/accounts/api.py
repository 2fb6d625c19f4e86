"""The /api/v1/auth routes: registration, login, token refresh and password reset."""

from typing import Any

from django.contrib.auth.models import update_last_login
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ViewSet

from tenants import tokens
from tenants.accounts import logins, password_resets, refresh_tokens, registration
from tenants.api.bodies import read_body
from tenants.api.serializers import SecretField, Strict
from tenants.models import User

MAX_SECRET_LENGTH = 1000
# Anyone may call these routes, and parsed JSON takes many times its size.
MAX_BODY_BYTES = 64 * 1024


class AddressSerializer(Strict):
    email = serializers.EmailField(max_length=254)

    def validate_email(self, email: str) -> str:
        return email.lower()


class LoginSerializer(AddressSerializer):
    password = SecretField(max_length=MAX_SECRET_LENGTH)


class RegistrationSerializer(LoginSerializer):
    name = serializers.CharField(max_length=200, allow_blank=True, default="")
    invitation = SecretField(
        max_length=MAX_SECRET_LENGTH, required=False, help_text="The last part of the mailed link."
    )


class RefreshSerializer(Strict):
    refresh = SecretField(max_length=MAX_SECRET_LENGTH)


class NewPasswordSerializer(Strict):
    token = SecretField(max_length=MAX_SECRET_LENGTH, help_text="The last part of the mailed link.")
    password = SecretField(max_length=MAX_SECRET_LENGTH)


class TokensSerializer(serializers.Serializer[Any]):
    access = serializers.CharField()
    refresh = serializers.CharField()


def _token_response(token_pair: dict[str, str], status: int = 200) -> Response:
    return Response(token_pair, status, headers={"Cache-Control": "no-store"})


class AuthView(ViewSet):
    authentication_classes = ()
    permission_classes = ()

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"

    def validate_body(self, schema: type[Strict]) -> Any:
        read_body(self.request._request, MAX_BODY_BYTES)
        return schema().run_validation(self.request.data)

    @extend_schema(request=RegistrationSerializer, responses={201: TokensSerializer})
    def register(self, request: Request) -> Response:
        """Accept an invitation, or sign up if sign-up is open. A member gives their password."""
        given = self.validate_body(RegistrationSerializer)
        join = registration.accept_invitation if "invitation" in given else registration.sign_up
        return _token_response(tokens.user_tokens(join(request, **given)), 201)

    @extend_schema(request=LoginSerializer, responses=TokensSerializer)
    def login(self, request: Request) -> Response:
        """Exchange an email address and a password for tokens."""
        user = logins.check_password(request, **self.validate_body(LoginSerializer))
        if user is None:
            raise AuthenticationFailed("The email address or the password is wrong.")
        update_last_login(User, user)
        return _token_response(tokens.user_tokens(user))

    @extend_schema(request=RefreshSerializer, responses=TokensSerializer)
    def refresh(self, request: Request) -> Response:
        """Exchange a refresh token, once, for new tokens."""
        return _token_response(refresh_tokens.renew(**self.validate_body(RefreshSerializer)))

    @extend_schema(request=AddressSerializer, responses={202: None})
    def request_reset(self, request: Request) -> Response:
        """Mail a reset link. The response is the same whether or not the account exists."""
        password_resets.send_link(request, **self.validate_body(AddressSerializer))
        return Response(status=202)

    @extend_schema(request=NewPasswordSerializer, responses={204: None})
    def confirm_reset(self, request: Request) -> Response:
        """Set a new password, which revokes the user's tokens and sessions."""
        password_resets.confirm(**self.validate_body(NewPasswordSerializer))
        return Response(status=204)
