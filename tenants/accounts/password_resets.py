"""Password resets. A new password revokes all of the user's tokens and sessions."""

from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from tenants.accounts import mail, registration, throttle
from tenants.models import User

# Mail is sent in the background, or the response time would reveal that the account exists.
_mail_pool = ThreadPoolExecutor(2, "reset-mail")


def send_link(request: HttpRequest, email: str) -> None:
    throttle.count_attempt(f"reset from {throttle.client_ip(request)}", throttle.SHARED_MULTIPLIER)
    throttle.count_attempt(f"reset {email}")
    if user := User.objects.filter(email=email, is_active=True).first():
        token = f"{user.pk}-{default_token_generator.make_token(user)}"
        path = reverse("password_reset_confirm", args=[token])
        _mail_pool.submit(mail.send, email, "Reset your Tidings password", "reset", path)


def find_user(token: str) -> User | None:
    pk, _, proof = token.partition("-")
    if not (pk.isdecimal() and len(pk) < 19):
        return None
    user = User.objects.filter(pk=int(pk), is_active=True).first()
    return user if default_token_generator.check_token(user, proof) else None


@transaction.atomic
def confirm(token: str, password: str) -> None:
    user = find_user(token)
    # A change of password invalidates the token, so check under the lock that it is unchanged.
    if not user or not User.objects.select_for_update().filter(pk=user.pk, password=user.password):
        raise ValidationError({"token": "This link is unknown, used or expired."})
    registration.set_password(user, password)
