"""Creates accounts, by invitation or by open sign-up."""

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

INVALID_INVITATION = "This invitation is unknown, used, expired or for another address."


def keeps_password(user: User) -> bool:
    """Whether an invited user keeps their password. A new one locks out any earlier registrant."""
    return user.has_usable_password() and user.is_established


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except DjangoValidationError as error:
        raise ValidationError({"password": error.messages}) from None
    user.set_password(password)
    user.save(update_fields=["password", "name"])


def accept_invitation(
    request: HttpRequest, invitation: str, email: str, password: str, name: str
) -> User:
    member = _find_invited_member(invitation, email)
    has_account = keeps_password(member.user)
    if has_account and not logins.check_password(request, email, password):
        raise ValidationError({"password": "This address has an account: give its password."})
    with writes.config_transaction(member.tenant_id):
        # Read again under the tenant's lock, so that the invitation is used only once.
        member = _find_invited_member(invitation, email)
        user = member.user
        if not has_account:
            user.name = name
            set_password(user, password)
        Member.objects.filter(pk=member.pk).update(invited_at=None, invitation_digest=None)
        writes.audit(writes.Author(email, member.tenant_id), "accepted", member)
    return user


def _find_invited_member(invitation: str, email: str) -> Member:
    member = invitations.find_member(invitation)
    if member is None or member.user.email != email:
        raise ValidationError({"invitation": INVALID_INVITATION})
    return member


def sign_up(request: HttpRequest, email: str, password: str, name: str) -> User:
    """Create an account with no membership, even if its address has invitations."""
    if not settings.TIDINGS_OPEN_SIGNUP:
        raise Problem(403, "invitation_required", "Registering needs an invitation.")
    client = throttle.client_ip(request)
    throttle.count_attempt(f"sign-up from {client}", throttle.SHARED_MULTIPLIER)
    with transaction.atomic():
        user, new = User.objects.select_for_update().get_or_create(email=email)
        if not new and (user.has_usable_password() or user.is_established or not user.is_active):
            raise ValidationError({"email": "This address has an account. Reset its password."})
        user.name = name
        set_password(user, password)
    return user
