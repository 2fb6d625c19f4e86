"""The admin of members, which a tenant's owners manage, and of users, which operators manage."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import password_validation, update_session_auth_hash
from django.db.models import Q
from django.http import HttpRequest
from rest_framework import serializers

from tenants.access import Right
from tenants.accounts import invitations, mail
from tenants.accounts.api import MAX_SECRET_LENGTH
from tenants.admin.display import Panel, badge, table
from tenants.admin.editable import EditableAdmin, secrets_panel
from tenants.admin.operations import Operation
from tenants.api.problems import Problem
from tenants.api.serializers import ConfigurationSerializer, SecretField
from tenants.models import Member, Tenant, User
from tenants.serializers import MemberSerializer

NOT_MAILED = "The mail server did not accept the invitation. Fix it, then invite them again."
PASS_IT_ON = (
    "Nothing was mailed, because this install has no EMAIL_URL. Send them the link yourself."
)
NEEDS_PASSWORD = (
    "Nothing was mailed, because this install has no EMAIL_URL. An operator must give this user a"
    " password first. Then invite them again, to get a link."
)


def _why_not_mailed(member: Member) -> str:
    if mail.has_server():
        return NOT_MAILED
    return PASS_IT_ON if member.invitation_link else NEEDS_PASSWORD


@admin.register(Member)
class MemberAdmin(EditableAdmin):
    serializer = MemberSerializer
    edit_right = Right.OWN
    locked_fields = ("email",)
    remove_label = "Remove"
    remove_warning = "They lose their access to this tenant at once."
    prefetched_fields = ("user",)
    list_display = ("email", "owner", "role", "state", "created")
    list_filter = ("role",)
    search_fields = ("user__email",)
    detail_fields = ("state", "created")
    operations = (
        Operation("invite", "Invite again", Right.OWN, lambda member: not member.accepted),
    )
    help_texts = {
        "role": "A viewer only reads. An editor also changes rules, templates, configs and"
        " recipients. An owner also manages members, keys and the tenant's settings."
    }

    def audit_filter(self, obj: Any) -> Q:
        return Q(subject__startswith=f"{obj.user} (")

    def email(self, member: Member) -> str:
        return member.user.email

    def state(self, member: Member) -> str:
        if not member.accepted:
            return badge("invited", "wait")
        return badge("active" if member.user.is_active else "inactive")

    def write(self, request: HttpRequest, tenant: Tenant | None, obj: Any, data: Any) -> Any:
        saved = super().write(request, tenant, obj, data)
        if saved.instance.invitation_sent is False:
            messages.warning(request, _why_not_mailed(saved.instance))
        return saved

    def new_secrets(self, saved: Any) -> Mapping[str, str]:
        link = saved.instance.invitation_link
        return {"invitation_link": link} if link else {}

    def invite(self, request: HttpRequest, member: Member, data: Any) -> str | list[Panel]:
        invitations.invite_again(member, self.author(request, member.tenant))
        if member.invitation_sent:
            return "A fresh invitation was mailed."
        if not member.invitation_link:
            raise Problem(424, "not_mailed", _why_not_mailed(member))
        messages.warning(request, PASS_IT_ON)
        return [secrets_panel({"invitation_link": member.invitation_link})]


class UserSerializer(ConfigurationSerializer):
    immutable_fields = ("email",)
    email = serializers.EmailField(max_length=254)
    password = SecretField(max_length=MAX_SECRET_LENGTH, required=False)

    class Meta:
        model = User
        fields = ("email", "name", "password", "is_active", "is_superuser")

    def validate_email(self, email: str) -> str:
        if not self.instance and User.objects.filter(email=email.lower()).exists():
            raise serializers.ValidationError("There is already a user with this address.")
        return email.lower()

    def validate_password(self, password: str) -> str:
        user = self.instance or User(email=self.initial_data.get("email", ""))
        password_validation.validate_password(password, user)
        return password

    def create(self, validated_data: Any) -> User:
        return User.objects.create_user(**validated_data)

    def update(self, instance: User, validated_data: Any) -> Any:
        if password := validated_data.pop("password", None):
            instance.set_password(password)
        return super().update(instance, validated_data)


@admin.register(User)
class UserAdmin(EditableAdmin):
    serializer = UserSerializer
    tenant_path = "pk"
    view_right = edit_right = Right.OPERATE
    # A user is deactivated instead: deleting one could leave a tenant without an owner.
    remove_label = ""
    list_display = ("email", "name", "is_active", "is_superuser", "created")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("email", "name")
    detail_fields = ("last_login", "created")

    def tenant_of(self, obj: Any) -> None:
        return None

    def write(self, request: HttpRequest, tenant: Tenant | None, obj: Any, data: Any) -> Any:
        is_self = obj == request.user
        if is_self and (lost := [n for n in ("is_active", "is_superuser") if data.get(n) is False]):
            raise serializers.ValidationError({lost[0]: "Another operator must do this."})
        saved = super().write(request, tenant, obj, data)
        if is_self:
            update_session_auth_hash(request, obj)
        return saved

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        members = obj.memberships.select_related("tenant")
        return [table("Tenants", ("Tenant", "Role"), ((m.tenant, m.role) for m in members))]
