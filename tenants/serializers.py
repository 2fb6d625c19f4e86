"""The serializers of tenants, members and API keys."""

from typing import Any

import phonenumbers
from django.contrib.auth.hashers import make_password
from django.utils import timezone
from rest_framework import serializers
from rest_framework.validators import UniqueValidator

from tenants.access import MEMBER_PREFIX
from tenants.accounts import invitations
from tenants.api import fields
from tenants.api.problems import Problem
from tenants.api.serializers import ConfigurationSerializer, NestedObjectField, Strict
from tenants.models import ApiKey, Member, Role, Scope, Tenant, User
from tenants.webhook_urls import webhook_address

SCOPE_HELP = (
    "Send, the default: only sends and cancels events. Backend: also creates recipient tokens,"
    " which read inboxes. Read: only reads. Manage: an owner's rights."
)


class BrandingSerializer(Strict):
    logo_url = serializers.RegexField(r"^https?://\S+\Z", max_length=2000, required=False)
    color = serializers.RegexField(r"^#([0-9A-Fa-f]{3}){1,2}\Z", required=False)
    footer = serializers.CharField(max_length=2000, required=False)


def _cap_field(label: str) -> serializers.IntegerField:
    return serializers.IntegerField(label=label, min_value=0, max_value=10**9, required=False)


class DailyCapsSerializer(Strict):
    email = _cap_field("Email")
    sms = _cap_field("SMS")
    push = _cap_field("Push")
    whatsapp = _cap_field("WhatsApp")
    webhook = _cap_field("Webhook")
    chat = _cap_field("Chat")
    in_app = _cap_field("In-app")


class TenantSerializer(ConfigurationSerializer):
    immutable_fields = ("slug",)
    slug = serializers.RegexField(
        r"^[a-z0-9][a-z0-9_-]*\Z",
        max_length=63,
        error_messages={"invalid": "Use lower-case letters, digits, '-' and '_'."},
        validators=[UniqueValidator(Tenant.objects.all(), "This slug is already in use.")],
    )
    locale = fields.LocaleField(required=False)
    timezone = fields.TimezoneField(required=False)
    branding = NestedObjectField(BrandingSerializer, required=False)
    rate_limit = NestedObjectField(
        fields.RateLimitSerializer,
        required=False,
        allow_null=True,
        help_text="The maximum number of API requests in a period. Only operators set it.",
    )
    daily_caps = NestedObjectField(
        DailyCapsSerializer,
        required=False,
        help_text="Maximum messages a day on each channel. The last 10% is kept for urgent ones.",
    )
    test_allow = serializers.ListField(
        child=serializers.CharField(max_length=320), max_length=1000, required=False
    )
    allowed_origins = serializers.ListField(
        child=fields.OriginField(max_length=300), max_length=100, required=False
    )

    class Meta:
        model = Tenant
        fields = (
            "slug", "name", "locale", "timezone", "phone_region", "branding", "test_mode",
            "test_allow", "allowed_origins", "retention_days", "suspended", "created_at",
            "rate_limit", "daily_caps",
        )  # fmt: skip
        read_only_fields = ("suspended",)

    def validate_test_allow(self, addresses: list[str]) -> list[str]:
        return [webhook_address(address) for address in addresses]

    def validate_retention_days(self, days: int | None) -> int | None:
        if days is not None and not 1 <= days <= 3660:
            raise serializers.ValidationError("Give 1 to 3,660 days, or null to keep everything.")
        return days

    def validate_rate_limit(self, limit: Any) -> Any:
        if self.instance and limit != self.instance.rate_limit and not self.context.get("operator"):
            raise Problem(403, "permission_denied", "Only an operator may change the rate limit.")
        return limit

    def validate_phone_region(self, region: str) -> str:
        if region and region.upper() not in phonenumbers.SUPPORTED_REGIONS:
            raise serializers.ValidationError("Not a two-letter country code such as US or SA.")
        return region.upper()

    def create(self, validated_data: Any) -> Tenant:
        return Tenant.objects.create(**{"name": validated_data["slug"], **validated_data})


class NewTenantSerializer(TenantSerializer):
    """A tenant with its first key and its ingest secret, which are shown only once."""

    api_key = serializers.CharField(read_only=True)
    ingest_secret = serializers.CharField(read_only=True)

    class Meta(TenantSerializer.Meta):
        fields = (*TenantSerializer.Meta.fields, "api_key", "ingest_secret")  # type: ignore[assignment]

    def create(self, validated_data: Any) -> Tenant:
        tenant: Any = super().create(validated_data)
        keys = ApiKeySerializer(context={"tenant_id": tenant.pk})
        tenant.api_key = keys.create({"name": "First key", "scope": Scope.MANAGE}).token
        return tenant


class IngestSecretSerializer(Strict):
    overlap = fields.OverlapField()
    ingest_secret = serializers.CharField(read_only=True)
    previous_secret_until = serializers.DateTimeField(
        source="previous_ingest_secret_until", read_only=True, allow_null=True
    )


class ApiKeySerializer(ConfigurationSerializer):
    immutable_fields = ("scope",)
    key = serializers.CharField(
        source="token", read_only=True, allow_null=True, help_text="Shown only on creation."
    )

    class Meta:
        model = ApiKey
        fields = ("id", "name", "scope", "prefix", "key", "created_at", "revoked_at")
        extra_kwargs = {"scope": {"help_text": SCOPE_HELP}}

    def create(self, validated_data: Any) -> ApiKey:
        key = ApiKey(tenant_id=self.tenant_id, **validated_data)
        key.generate()
        key.save()
        return key

    def remove(self, instance: ApiKey) -> None:
        instance.revoked_at = instance.revoked_at or timezone.now()
        instance.save()


class MemberSerializer(ConfigurationSerializer):
    immutable_fields = ()
    email = serializers.EmailField(source="user.email", max_length=254)
    name = serializers.CharField(read_only=True, help_text="Empty until they accept.")
    accepted = serializers.BooleanField(read_only=True)
    invitation_sent = serializers.BooleanField(
        read_only=True,
        allow_null=True,
        help_text="When inviting, whether the mail server accepted the invitation.",
    )
    invitation_link = serializers.CharField(
        read_only=True,
        allow_null=True,
        help_text="When inviting on an install that has no mail server, the link to pass on.",
    )
    recipient = serializers.SerializerMethodField()

    class Meta:
        model = Member
        fields = (
            "id", "email", "name", "role", "recipient", "accepted", "invitation_sent",
            "invitation_link", "created_at",
        )  # fmt: skip

    def get_recipient(self, member: Member) -> str:
        return f"{MEMBER_PREFIX}{member.user_id}"

    def validate_email(self, email: str) -> str:
        email = email.lower()
        if self.instance:
            if email != self.instance.user.email:
                raise serializers.ValidationError("This cannot be changed.")
        elif Member.objects.filter(tenant_id=self.tenant_id, user__email=email).exists():
            raise serializers.ValidationError("This person is already a member.", code="unique")
        return email

    def create(self, validated_data: Any) -> Any:
        email = validated_data["user"]["email"]
        user, _ = User.objects.get_or_create({"password": make_password(None)}, email=email)
        member = super().create({**validated_data, "user": user})
        invitations.invite(member)
        return member

    def update(self, instance: Member, validated_data: Any) -> Any:
        validated_data.pop("user", None)
        if self.value_after_save(validated_data, "role") != Role.OWNER:
            self._check_not_last_owner(instance)
        return super().update(instance, validated_data)

    def remove(self, instance: Member) -> None:
        self._check_not_last_owner(instance)
        instance.delete()

    def _check_not_last_owner(self, member: Member) -> None:
        # An invitation may never be accepted, so an invited owner cannot replace an active one.
        members = Member.objects.with_access() if member.accepted else Member.objects.all()
        owners = members.filter(tenant_id=member.tenant_id, role=Role.OWNER)
        if list(owners[:2]) == [member]:
            raise Problem(409, "last_owner", "Make someone else an owner first.")
