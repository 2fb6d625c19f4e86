"""Getting an account, with an invitation or without."""

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import transaction
from django.http import HttpRequest
from rest_framework.exceptions import ValidationError

from tenants import writes
from tenants.accounts import invitations, logins, throttle
from tenants.api.problems import Problem
from tenants.models import Member, User

NO_INVITATION = "This invitation is unknown, used, expired or for another address."


def is_established(user: User) -> bool:
    """Whether the account reaches anything. If not, nobody has shown that the address is theirs."""
    return user.is_superuser or user.memberships.exists()


def keeps_password(user: User) -> bool:
    """Otherwise whoever accepts an invitation chooses one, which shuts out any earlier holder."""
    return user.has_usable_password() and is_established(user)


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except DjangoValidationError as error:
        raise ValidationError({"password": error.messages}) from None
    user.set_password(password)
    user.save(update_fields=["password", "name"])


def accept(request: HttpRequest, invitation: str, email: str, password: str, name: str) -> User:
    member = _invited(invitation, email)
    user = member.user
    keeps = keeps_password(user)
    if keeps and not logins.check(request, email, password):
        raise ValidationError({"password": "This address has an account: give its password."})
    with writes.changing(member.tenant_id):
        # Again under the tenant's lock, so that it is used once.
        member = _invited(invitation, email)
        user = member.user
        if not keeps:
            user.name = name
            set_password(user, password)
        Member.objects.filter(pk=member.pk).update(invited_at=None, invitation_digest=None)
        writes.audit(writes.Author(email, member.tenant_id), "accepted", member)
    return user


def _invited(invitation: str, email: str) -> Member:
    member = invitations.find(invitation)
    if member is None or member.user.email != email:
        raise ValidationError({"invitation": NO_INVITATION})
    return member


def sign_up(request: HttpRequest, email: str, password: str, name: str) -> User:
    """An account that is in no tenant, whatever invitations its address has."""
    if not settings.TIDINGS_OPEN_SIGNUP:
        raise Problem(403, "invitation_required", "Registering needs an invitation.")
    throttle.spend(f"sign-up from {throttle.client_of(request)}", throttle.SHARED)
    with transaction.atomic():
        user, made = User.objects.select_for_update().get_or_create(email=email)
        if not made and (user.has_usable_password() or is_established(user) or not user.is_active):
            raise ValidationError({"email": "This address has an account. Reset its password."})
        user.name = name
        set_password(user, password)
    return user
