"""The one place where a password is checked."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from rest_framework.exceptions import Throttled

from tenants.accounts import throttle
from tenants.models import User


def check(request: HttpRequest | None, email: str, password: str) -> User | None:
    """The active user with this password. Raises Throttled after too many wrong ones."""
    email, client = email.lower(), throttle.client_of(request)
    # Counted under the stored hash, so that a reset lets a locked-out user in.
    stored = User.objects.filter(email=email).values_list("password", flat=True).first()
    # The narrowest first: one client's refused tries must not lock the account for others.
    limits = {
        f"login {email} {stored} from {client}": 1,
        f"login from {client}": throttle.SHARED,
        f"login {email} {stored}": throttle.SHARED,
    }
    for what, times in limits.items():
        throttle.spend(what, times)
    user = ModelBackend().authenticate(request, email, password)
    if user:
        throttle.refund(*limits)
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
            return check(request, username or kwargs.get("email", ""), password or "")
        except Throttled as error:
            raise ValidationError(str(error.detail), "throttled") from None
