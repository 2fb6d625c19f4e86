"""Recipients, their devices, and the tokens with which they call the API themselves."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import CharField, IntegerField, Serializer

from notifications.delivery.actions import changes
from notifications.models import Device, Recipient
from notifications.recipients import earlier_addresses, opt_outs, serializers
from notifications.recipients.fields import EmailField, IdField, QueryPhoneField, reject_member_id
from tenants.access import Right, find_member
from tenants.api.serializers import Strict
from tenants.api.views import ReadView, TenantView
from tenants.tokens import recipient_token


class RecipientFilters(Strict):
    email = EmailField(source="email__iexact", required=False)
    phone = QueryPhoneField(required=False)


class RecipientsView(mixins.DestroyModelMixin, ReadView):
    queryset = Recipient.objects.all()
    serializer_class = serializers.RecipientSerializer
    lookup_field = "key"
    lookup_url_kwarg = "id"
    lookup_value_regex = "[^/]+"
    filter_serializer = RecipientFilters

    @extend_schema(responses={200: serializer_class, 201: serializer_class})
    def update(self, request: Request, slug: str, id: str) -> Response:
        """Create the recipient, or replace its fields."""
        key = IdField().run_validation(id)
        fields = self._validate(key, partial=False)
        with transaction.atomic():
            if stored := self.get_queryset().filter(key=key).select_for_update().first():
                earlier_addresses.record([(vars(stored), fields)])
            else:
                reject_member_id(key)
            recipient, created = Recipient.objects.update_or_create(
                fields, tenant_id=self.tenant.id, key=key
            )
        changes.recheck_quiet_hours(self.tenant.id, key)
        return Response(self.get_serializer(recipient).data, 201 if created else 200)

    def partial_update(self, request: Request, slug: str, id: str) -> Response:
        """Change the fields that are given. `data` is merged, and null removes one of its keys."""
        row = self.get_queryset().filter(key=id)
        # Locked, so that two requests that change different keys of `data` both take effect.
        with transaction.atomic():
            stored = get_object_or_404(row.select_for_update())
            fields = self._validate(id, partial=True, stored_data=stored.data)
            earlier_addresses.record([(vars(stored), fields)])
            row.update(**fields)
        changes.recheck_quiet_hours(self.tenant.id, id)
        return Response(self.get_serializer(self.get_object()).data)

    def perform_destroy(self, instance: Recipient) -> None:
        opt_outs.delete_recipient(instance.tenant_id, instance.key)

    def _validate(self, key: str, *, partial: bool, **context: Any) -> dict[str, Any]:
        context |= self.get_serializer_context()
        serializer = self.get_serializer(data=self.request.data, partial=partial, context=context)
        serializer.is_valid(raise_exception=True)
        if serializer.validated_data.get("key", key) != key:
            raise ValidationError({"id": "This differs from the id in the URL."})
        return {**serializer.validated_data, "key": key}


class DevicesView(mixins.ListModelMixin, mixins.DestroyModelMixin, TenantView):
    queryset = Device.objects.all()
    serializer_class = serializers.DeviceSerializer
    lookup_field = "token"
    lookup_value_regex = ".+"
    for_recipient = True

    def _recipient(self) -> Recipient:
        return recipient_or_404(self.tenant.id, self.kwargs["id"])

    def get_queryset(self) -> QuerySet[Device]:
        if getattr(self, "swagger_fake_view", False):
            return Device.objects.none()
        return super().get_queryset().filter(recipient=self._recipient())

    def create(self, request: Request, **_: Any) -> Response:
        serializer = self.get_serializer(data=request.data)
        with transaction.atomic():
            recipient = self._recipient()
            serializer.is_valid(raise_exception=True)
            serializer.save(recipient=recipient)
        return Response(serializer.data, 201)


def recipient_or_404(tenant_id: int, key: str) -> Recipient:
    """Returns the recipient. A member's recipient is created on first use."""
    if recipient := Recipient.objects.filter(tenant_id=tenant_id, key=key).first():
        return recipient
    member = find_member(tenant_id, key)
    if member is None:
        raise NotFound
    fields = {"email": member.user.email, "name": member.name}
    return Recipient.objects.get_or_create(fields, tenant_id=tenant_id, key=key)[0]


class RecipientTokenSerializer(Serializer[Any]):
    token = CharField()
    expires_in = IntegerField(help_text="Seconds.")


class RecipientTokenView(TenantView):
    required_rights = {"create": Right.ISSUE_TOKENS}

    @extend_schema(request=None, responses={200: RecipientTokenSerializer})
    def create(self, request: Request, slug: str, id: str) -> Response:
        """Create a short-lived token for this recipient's inbox, devices and preferences."""
        self.validate_body(Strict)
        token = recipient_token(self.tenant.id, recipient_or_404(self.tenant.id, id).key)
        body = {"token": token, "expires_in": settings.TIDINGS_RECIPIENT_TOKEN_SECONDS}
        return Response(body, headers={"Cache-Control": "no-store"})
