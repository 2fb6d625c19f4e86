"""Tokens that let a recipient's own browser or app reach their inbox, devices and preferences."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.models import Recipient
from tenants.access import Right, find_member
from tenants.api.serializers import Strict
from tenants.api.views import TenantView
from tenants.tokens import recipient_token


def recipient_or_404(tenant_id: int, key: str) -> Recipient:
    """A member gets their recipient on first use."""
    if recipient := Recipient.objects.filter(tenant_id=tenant_id, key=key).first():
        return recipient
    member = find_member(tenant_id, key)
    if member is None:
        raise NotFound
    fields = {"email": member.user.email, "name": member.name}
    return Recipient.objects.get_or_create(fields, tenant_id=tenant_id, key=key)[0]


class RecipientTokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    expires_in = serializers.IntegerField(help_text="Seconds.")


class TokenView(TenantView):
    needs = {"create": Right.SEND | Right.EDIT}

    @extend_schema(request=None, responses={200: RecipientTokenSerializer})
    def create(self, request: Request, slug: str, id: str) -> Response:
        """Make a short-lived token for this recipient's inbox, devices and preferences."""
        self.read(Strict)
        recipient = recipient_or_404(self.tenant.id, id)
        answer = {
            "token": recipient_token(self.tenant.id, recipient.key),
            "expires_in": settings.TIDINGS_RECIPIENT_TOKEN_SECONDS,
        }
        return Response(answer, headers={"Cache-Control": "no-store"})
