"""Users, and their memberships of tenants."""

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models

from tenants.models.tenants import Tenant


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email, **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_superuser=True, **fields)


class User(AbstractBaseUser):
    """Logs in by email. What a user may do comes from their memberships, not from groups."""

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200, blank=True)
    is_active = models.BooleanField("active", default=True)
    is_superuser = models.BooleanField(
        "operator", default=False, help_text="An operator may do anything in every tenant."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = self.email.lower()
        super().save(*args, **kwargs)

    @property
    def memberships(self) -> models.QuerySet["Member"]:
        """Accepted memberships only, because someone else may have registered the address."""
        return self.invitations.filter(invited_at=None)

    @property
    def is_established(self) -> bool:
        """Whether the account has any access. If not, nobody has proved its address is theirs."""
        return self.is_superuser or self.memberships.exists()

    @property
    def is_staff(self) -> bool:
        return self.is_superuser or self.memberships.filter(tenant__suspended=False).exists()

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        """A member's rights differ by tenant, so the admin uses `tenants.admin.rights` instead."""
        return self.is_active and self.is_superuser

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_superuser


class Role(models.TextChoices):
    OWNER = "owner"
    EDITOR = "editor"
    VIEWER = "viewer"


class MemberManager(models.Manager["Member"]):
    def with_access(self) -> models.QuerySet["Member"]:
        """The memberships that give access: accepted, and of an active user."""
        return self.filter(invited_at=None, user__is_active=True)


class Member(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        User, models.CASCADE, related_name="invitations", related_query_name="memberships"
    )
    role = models.CharField(max_length=10, choices=Role, default=Role.VIEWER)
    # Both are empty once the invitation is accepted.
    invited_at = models.DateTimeField(null=True, editable=False)
    invitation_digest = models.CharField(max_length=64, null=True, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[MemberManager] = MemberManager()
    # `invite` sets these, and they are not stored. The link is set only if there is no mail server.
    invitation_sent: bool | None = None
    invitation_link: str | None = None

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"

    @property
    def accepted(self) -> bool:
        return self.invited_at is None

    @property
    def name(self) -> str:
        """Anyone can invite any address, so an invitation alone must not reveal a name."""
        return self.user.name if self.accepted else ""
