"""Export or erase everything that is stored about one person, by id or by address."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.delivery.serializers import DeliveryDetailSerializer
from notifications.privacy.data_subject import DataSubject
from notifications.privacy.erase import erase
from notifications.privacy.export import export_recipient
from notifications.privacy.serializers import EmailOrPhoneQuery, EmailOrPhoneSerializer
from notifications.recipients import serializers as people
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

OTHER_RECIPIENTS = (
    "For an address that no recipient has now: the recipients who had it or were sent to at it."
    " Their data is not covered."
)


class RecipientExportSerializer(serializers.Serializer[Any]):
    recipient = people.RecipientSerializer(allow_null=True)
    earlier_addresses = serializers.ListField(child=serializers.CharField())
    preferences = serializers.DictField()
    address_preferences = serializers.ListField(child=serializers.DictField())
    devices = people.DeviceSerializer(many=True)
    whatsapp_user_ids = serializers.ListField(child=serializers.CharField())
    topics = serializers.ListField(child=serializers.CharField())
    suppressions = people.SuppressionSerializer(many=True)
    notifications = serializers.ListField(child=serializers.DictField())
    deliveries = DeliveryDetailSerializer(many=True)
    events = serializers.ListField(child=serializers.DictField())
    skipped = serializers.ListField(child=serializers.DictField())
    upload_rows = serializers.ListField(child=serializers.DictField())
    other_recipients = serializers.ListField(
        child=serializers.CharField(), help_text=OTHER_RECIPIENTS
    )


class ErasedSerializer(serializers.Serializer[Any]):
    notifications = serializers.IntegerField(help_text="How many were deleted, with deliveries.")
    cancelled = serializers.IntegerField(help_text="How many pending deliveries were cancelled.")
    events_erased = serializers.IntegerField()
    events_waiting = serializers.IntegerField(help_text="To be erased when no delivery is pending.")
    suppressions_kept = serializers.IntegerField()
    rules = serializers.ListField(
        child=serializers.CharField(), help_text="Rules that still have the recipient in `to`."
    )
    other_recipients = serializers.ListField(
        child=serializers.CharField(), help_text=OTHER_RECIPIENTS
    )


class RecipientDataView(TenantView):
    @extend_schema(responses=RecipientExportSerializer)
    def export(self, request: Request, slug: str, id: str) -> Response:
        """Export everything that is stored about the recipient."""
        subject = DataSubject.of(self.tenant.id, id)
        return Response(export_recipient(subject, self.get_serializer_context()))

    @extend_schema(request=None, responses=ErasedSerializer)
    def erase(self, request: Request, slug: str, id: str) -> Response:
        """Erase the recipient and their history. This cannot be undone."""
        subject = DataSubject.of(self.tenant.id, id)
        # A body such as {"dry_run": true} must not be ignored.
        self.validate_body(Strict)
        return Response(asdict(erase(subject, self.author)))


class AddressDataView(TenantView):
    @extend_schema(parameters=[EmailOrPhoneQuery], responses=RecipientExportSerializer)
    def export(self, request: Request, slug: str) -> Response:
        """Export everything that is stored about the person with this email or phone."""
        context = self.get_serializer_context()
        address = EmailOrPhoneQuery(context=context).run_validation(request.query_params.dict())
        subject = DataSubject.at_address(self.tenant.id, **address)
        return Response(export_recipient(subject, context))

    @extend_schema(request=EmailOrPhoneSerializer, responses=ErasedSerializer)
    def erase(self, request: Request, slug: str) -> Response:
        """Erase the person with this email or phone, and their history. This cannot be undone."""
        subject = DataSubject.at_address(
            self.tenant.id, **self.validate_body(EmailOrPhoneSerializer)
        )
        return Response(asdict(erase(subject, self.author)))
