from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.exceptions import ValidationError
from rest_framework.fields import CharField, ChoiceField
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.models.configs import CHANNELS
from notifications.delivery import control
from notifications.models import Device, Recipient, Suppression
from notifications.recipients import serializers
from notifications.recipients.fields import EmailField, IdField, PhoneField, refuse_member_id
from notifications.recipients.tokens import recipient_or_404
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView, ReadView, TenantView


class RecipientSelection(Strict):
    email = EmailField(source="email__iexact", required=False)
    phone = PhoneField(required=False)


class RecipientsView(mixins.DestroyModelMixin, ReadView):
    queryset = Recipient.objects.all()
    serializer_class = serializers.RecipientSerializer
    lookup_field = "key"
    lookup_url_kwarg = "id"
    lookup_value_regex = "[^/]+"
    selection = RecipientSelection

    @extend_schema(responses={200: serializer_class, 201: serializer_class})
    def update(self, request: Request, slug: str, id: str) -> Response:
        """Create the recipient, or replace its fields."""
        key = IdField().run_validation(id)
        fields = self._fields(key, partial=False)
        if not self.get_queryset().filter(key=key).exists():
            refuse_member_id(key)
        recipient, made = Recipient.objects.update_or_create(
            fields, tenant_id=self.tenant.id, key=key
        )
        control.reconsider_quiet_hours(self.tenant.id, key)
        return Response(self.get_serializer(recipient).data, 201 if made else 200)

    def partial_update(self, request: Request, slug: str, id: str) -> Response:
        self.get_queryset().filter(pk=self.get_object().pk).update(**self._fields(id, partial=True))
        control.reconsider_quiet_hours(self.tenant.id, id)
        return Response(self.get_serializer(self.get_object()).data)

    def _fields(self, key: str, *, partial: bool) -> dict[str, Any]:
        serializer = self.get_serializer(data=self.request.data, partial=partial)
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


class SuppressionSelection(Strict):
    channel = ChoiceField(CHANNELS, required=False)
    address = CharField(source="address__iexact", max_length=1024, required=False)
    reason = ChoiceField(Suppression.Reason.choices, required=False)


class SuppressionsView(ConfigurationView):
    queryset = Suppression.objects.all()
    serializer_class = serializers.SuppressionSerializer
    lookup_field = "id"
    selection = SuppressionSelection
