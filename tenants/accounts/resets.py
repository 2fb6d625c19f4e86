"""Password resets. A new password ends every token and session made under the old one."""

from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from tenants.accounts import mail, registration, throttle
from tenants.models import User

# Waiting for the mail server would tell the caller that the account exists.
_senders = ThreadPoolExecutor(2, "reset-mail")


def ask(request: HttpRequest, email: str) -> None:
    throttle.spend(f"reset from {throttle.client_of(request)}", throttle.SHARED)
    throttle.spend(f"reset {email}")
    if user := User.objects.filter(email=email, is_active=True).first():
        token = f"{user.pk}-{default_token_generator.make_token(user)}"
        path = reverse("password_reset_confirm", args=[token])
        _senders.submit(mail.send, email, "Reset your Tidings password", "reset", path)


def find(token: str) -> User | None:
    pk, _, proof = token.partition("-")
    if not (pk.isdecimal() and len(pk) < 19):
        return None
    user = User.objects.filter(pk=int(pk), is_active=True).first()
    return user if default_token_generator.check_token(user, proof) else None


@transaction.atomic
def confirm(token: str, password: str) -> None:
    user = find(token)
    # The new password is what spends the token, so it must still be the old one under the lock.
    if not user or not User.objects.select_for_update().filter(pk=user.pk, password=user.password):
        raise ValidationError({"token": "This link is unknown, used or expired."})
    registration.set_password(user, password)
