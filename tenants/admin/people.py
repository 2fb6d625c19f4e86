"""Members, whom a tenant's owners manage, and users, whom only operators do."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import password_validation, update_session_auth_hash
from django.db.models import Q
from django.http import HttpRequest
from rest_framework import serializers

from tenants.access import Right
from tenants.accounts import invitations
from tenants.admin.display import Panel, badge, table
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.problems import Problem
from tenants.api.serializers import Configuration, SecretField
from tenants.models import Member, Tenant, User
from tenants.serializers import MemberSerializer

NOT_MAILED = "The mail server did not take the invitation. Invite them again once it is mended."


@admin.register(Member)
class MemberAdmin(EditableAdmin):
    serializer = MemberSerializer
    edits = Right.OWN
    locked = ("email",)
    remove_label = "Remove"
    remove_warning = "They lose their access to this tenant at once."
    related = ("user",)
    list_display = ("email", "owner", "role", "state", "created")
    list_filter = ("role",)
    search_fields = ("user__email",)
    details = ("state", "created")
    operations = (
        Operation("invite", "Invite again", Right.OWN, lambda member: not member.accepted),
    )
    hints = {
        "role": "A viewer looks. An editor also changes rules, templates, configs and recipients."
        " An owner also manages members, keys and the tenant's settings."
    }

    def audited_as(self, obj: Any) -> Q:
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
            messages.warning(request, NOT_MAILED)
        return saved

    def invite(self, request: HttpRequest, member: Member, data: Any) -> str:
        invitations.invite_again(member, self.author(request, member.tenant))
        if not member.invitation_sent:
            raise Problem(424, "not_mailed", NOT_MAILED)
        return "A fresh invitation was mailed."


class UserSerializer(Configuration):
    fixed = ("email",)
    email = serializers.EmailField(max_length=254)
    password = SecretField(max_length=1000, required=False)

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
    sees = edits = Right.OPERATE
    # A user is deactivated instead: deleting one could leave a tenant without an owner.
    remove_label = ""
    list_display = ("email", "name", "is_active", "is_superuser", "created")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("email", "name")
    details = ("last_login", "created")

    def tenant_of(self, obj: Any) -> None:
        return None

    def questions(self, request: HttpRequest) -> dict[str, Any]:
        return {}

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
