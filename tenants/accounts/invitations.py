"""An invitation is a secret that only the invited mailbox sees. It opens one membership, once."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from tenants import writes
from tenants.accounts import mail, throttle
from tenants.api.problems import Problem
from tenants.models import Member
from tenants.models.keys import digest_of


def _lifetime() -> timedelta:
    return timedelta(seconds=settings.TIDINGS_INVITATION_SECONDS)


def invite(member: Member) -> None:
    """Replace the member's invitation, and mail it once that is committed."""
    token, now = secrets.token_urlsafe(32), timezone.now()
    member.invited_at, member.invitation_digest = now, digest_of(token)
    member.save()

    def send() -> None:
        member.invitation_sent = mail.send(
            member.user.email,
            f"You are invited to {member.tenant.slug} on Tidings",
            "invitation",
            reverse("invitation", args=[token]),
            member=member,
            until=now + _lifetime(),
        )

    transaction.on_commit(send)


def invite_again(member: Member, author: writes.Author) -> None:
    throttle.spend(f"invite {member.pk}")
    with writes.changing(member.tenant_id):
        writes.reload(member)
        if member.accepted:
            raise Problem(409, "already_accepted", "This member has already accepted.")
        invite(member)
        writes.audit(author, "invited", member)


def find(token: str) -> Member | None:
    return (
        Member.objects.select_related("user", "tenant")
        .filter(invitation_digest=digest_of(token), user__is_active=True)
        .filter(invited_at__gt=timezone.now() - _lifetime())
        .first()
    )
