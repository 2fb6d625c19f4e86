"""Invitations to a tenant. Each is a mailed token that activates one membership, once."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from tenants import writes
from tenants.accounts import mail, throttle
from tenants.api.problems import Problem
from tenants.models import Member, User
from tenants.models.keys import digest_of


def _lifetime() -> timedelta:
    return timedelta(seconds=settings.TIDINGS_INVITATION_SECONDS)


def _gives_away_account(user: User) -> bool:
    """Whether a link that was not mailed would set the password of an account that has access."""
    return not mail.has_server() and not user.has_usable_password() and user.is_established


def invite(member: Member) -> None:
    """Replace the member's invitation, and mail it once that is committed."""
    token, now = secrets.token_urlsafe(32), timezone.now()
    member.invited_at, member.invitation_digest = now, digest_of(token)
    member.save()
    path = reverse("invitation", args=[token])
    if not (mail.has_server() or _gives_away_account(member.user)):
        member.invitation_link = settings.TIDINGS_PUBLIC_URL + path

    def send() -> None:
        subject = f"You are invited to {member.tenant.slug} on Tidings"
        member.invitation_sent = mail.send(
            member.user.email, subject, "invitation", path, member=member, until=now + _lifetime()
        )

    transaction.on_commit(send)


def invite_again(member: Member, author: writes.Author) -> None:
    throttle.count_attempt(f"invite {member.pk}")
    with writes.config_transaction(member.tenant_id):
        writes.reload(member)
        if member.accepted:
            raise Problem(409, "already_accepted", "This member has already accepted.")
        invite(member)
        writes.audit(author, "invited", member)


def find_member(token: str) -> Member | None:
    members = Member.objects.select_related("user", "tenant")
    unexpired = members.filter(invited_at__gt=timezone.now() - _lifetime())
    member = unexpired.filter(invitation_digest=digest_of(token), user__is_active=True).first()
    # The account may have gained access since the link was shown to whoever invited them.
    return None if member and _gives_away_account(member.user) else member
