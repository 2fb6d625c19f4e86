"""Checks passwords, and throttles failed logins. Every password check goes through here."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from rest_framework.exceptions import Throttled

from tenants.accounts import throttle
from tenants.models import User


def check_password(request: HttpRequest | None, email: str, password: str) -> User | None:
    """The active user with this password. Raises Throttled after too many wrong ones."""
    email, client = email.lower(), throttle.client_ip(request)
    # The keys include the password hash, so that a password reset ends a lockout.
    stored = User.objects.filter(email=email).values_list("password", flat=True).first()
    # Narrowest limit first, so that one client's throttled attempts do not lock others out.
    limits = {
        f"login {email} {stored} from {client}": 1,
        f"login from {client}": throttle.SHARED_MULTIPLIER,
        f"login {email} {stored}": throttle.SHARED_MULTIPLIER,
    }
    for key, multiplier in limits.items():
        throttle.count_attempt(key, multiplier)
    user = ModelBackend().authenticate(request, email, password)
    if user:
        throttle.refund_attempt(*limits)
    return user


class ThrottledBackend(ModelBackend):
    """For login forms, which show a ValidationError as their own error."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        try:
            return check_password(request, username or kwargs.get("email", ""), password or "")
        except Throttled as error:
            raise ValidationError(str(error.detail), "throttled") from None
