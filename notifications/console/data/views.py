from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.console.data.erase import erase
from notifications.console.data.export import export
from notifications.console.data.traces import Traces
from notifications.delivery.serializers import DeliveryDetailSerializer
from notifications.recipients import serializers as people
from tenants.api.serializers import Strict
from tenants.api.views import TenantView


class RecipientExportSerializer(serializers.Serializer[Any]):
    recipient = people.RecipientSerializer(allow_null=True)
    preferences = serializers.DictField()
    address_preferences = serializers.ListField(child=serializers.DictField())
    devices = people.DeviceSerializer(many=True)
    topics = serializers.ListField(child=serializers.CharField())
    suppressions = people.SuppressionSerializer(many=True)
    notifications = serializers.ListField(child=serializers.DictField())
    deliveries = DeliveryDetailSerializer(many=True)
    events = serializers.ListField(child=serializers.DictField())
    upload_rows = serializers.ListField(child=serializers.DictField())


class ErasedSerializer(serializers.Serializer[Any]):
    notifications = serializers.IntegerField(help_text="Deleted, with their deliveries.")
    cancelled = serializers.IntegerField(help_text="Deliveries that were pending.")
    events_erased = serializers.IntegerField()
    events_waiting = serializers.IntegerField(help_text="Erased once nothing of them is pending.")
    suppressions_kept = serializers.IntegerField()
    rules = serializers.ListField(
        child=serializers.CharField(), help_text="Rules that still name them in `to`."
    )


class RecipientDataView(TenantView):
    @extend_schema(responses=RecipientExportSerializer)
    def export(self, request: Request, slug: str, id: str) -> Response:
        """All that is stored about the recipient."""
        return Response(export(Traces.of(self.tenant.id, id), self.get_serializer_context()))

    @extend_schema(request=None, responses=ErasedSerializer)
    def erase(self, request: Request, slug: str, id: str) -> Response:
        """Erase the recipient and their history. This cannot be undone."""
        traces = Traces.of(self.tenant.id, id)
        # A body such as {"dry_run": true} must not be ignored.
        self.read(Strict)
        return Response(asdict(erase(traces, self.author)))


export_view = RecipientDataView.as_view({"get": "export"})
erase_view = RecipientDataView.as_view({"post": "erase"})
