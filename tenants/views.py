"""The API views of tenants, members and API keys."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tenants import serializers, writes
from tenants.access import Right
from tenants.accounts import invitations
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView, ReadView
from tenants.models import ApiKey, Member, Tenant

OWNERS_ONLY = dict.fromkeys(("create", "partial_update", "destroy"), Right.OWN)


class TenantsView(ReadView):
    queryset = Tenant.objects.all()
    serializer_class = serializers.TenantSerializer
    lookup_field = "slug"
    required_rights = {
        **dict.fromkeys(("create", "suspend", "resume"), Right.OPERATE),
        **dict.fromkeys(("partial_update", "ingest_secret"), Right.OWN),
    }

    def resolve_tenant(self, slug: str | None) -> Right:
        if self.action != "list" or self.caller.is_operator:
            return super().resolve_tenant(slug)
        return super().resolve_tenant(self.caller.tenant.slug) if self.caller.tenant else Right.READ

    def get_serializer_context(self) -> dict[str, Any]:
        is_operator = getattr(self.caller, "is_operator", False)
        return {**super().get_serializer_context(), "operator": is_operator}

    def get_queryset(self) -> QuerySet[Tenant]:
        if getattr(self, "swagger_fake_view", False):
            return Tenant.objects.none()
        if self.tenant_id is not None:
            return Tenant.objects.filter(pk=self.tenant_id)
        if self.caller.is_operator:
            return Tenant.objects.all()
        memberships = Member.objects.with_access().filter(user=self.caller.user_id)
        return Tenant.objects.filter(members__in=memberships)

    @extend_schema(responses={201: serializers.NewTenantSerializer})
    def create(self, request: Request) -> Response:
        serializer = serializers.NewTenantSerializer(data=request.data)
        return Response(writes.save(serializer, self.author).data, 201)

    def partial_update(self, request: Request, slug: str) -> Response:
        serializer = self.get_serializer(self.get_object(), data=request.data, partial=True)
        return Response(writes.save(serializer, self.author).data)

    @extend_schema(request=None)
    @action(["PATCH"], detail=True)
    def suspend(self, request: Request, slug: str) -> Response:
        """Refuse the tenant's calls, and hold its pending deliveries."""
        self.validate_body(Strict)
        return self.set_state("suspended", suspended=True)

    @extend_schema(request=None)
    @action(["PATCH"], detail=True)
    def resume(self, request: Request, slug: str) -> Response:
        self.validate_body(Strict)
        return self.set_state("resumed", suspended=False)

    @action(
        ["POST"],
        detail=True,
        url_path="ingest-secret",
        serializer_class=serializers.IngestSecretSerializer,
    )
    def ingest_secret(self, request: Request, slug: str) -> Response:
        """Replace the ingest secret, and show the new one only once."""
        overlap = self.validate_body(serializers.IngestSecretSerializer).get("overlap")
        tenant = self.get_object()
        writes.replace_ingest_secret(tenant, self.author, overlap)
        return Response(self.get_serializer(tenant).data)


class MembersView(ConfigurationView):
    """The users who belong to the tenant, each with a role."""

    queryset = Member.objects.select_related("user")
    serializer_class = serializers.MemberSerializer
    lookup_field = "id"
    required_rights = {**OWNERS_ONLY, "invite": Right.OWN}

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def invite(self, request: Request, slug: str, id: str) -> Response:
        """Mail a new invitation. The earlier one stops working."""
        self.validate_body(Strict)
        member = self.get_object()
        invitations.invite_again(member, self.author)
        return Response(self.get_serializer(member).data)


class ApiKeysView(ConfigurationView):
    """DELETE revokes a key."""

    queryset = ApiKey.objects.all()
    serializer_class = serializers.ApiKeySerializer
    lookup_field = "id"
    required_rights = OWNERS_ONLY
