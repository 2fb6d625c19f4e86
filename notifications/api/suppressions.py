"""The suppression list."""

from typing import Any

from rest_framework.fields import CharField, ChoiceField

from channels_app.models.configs import CHANNEL_CHOICES
from notifications.models import Suppression
from notifications.recipients import serializers
from tenants.addresses import search_forms
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView
from tenants.database import MAX_SEARCH_LENGTH
from tenants.webhook_urls import webhook_address


class SuppressionFilters(Strict):
    channel = ChoiceField(CHANNEL_CHOICES, required=False)
    address = CharField(source="address__iexact", max_length=MAX_SEARCH_LENGTH, required=False)
    reason = ChoiceField(Suppression.Reason.choices, required=False)

    def validate_address(self, address: str) -> str:
        """A webhook's URL is stored as the address that stands for it."""
        return webhook_address(address)

    def validate(self, lookups: dict[str, Any]) -> dict[str, Any]:
        typed = lookups.get("address__iexact", "")
        if forms := search_forms(typed, [self.context["phone_region"]]):
            del lookups["address__iexact"]
            lookups["address__in"] = [typed, *forms]
        return lookups


class SuppressionsView(ConfigurationView):
    """Addresses that the tenant must not send to. DELETE allows sending again."""

    queryset = Suppression.objects.all()
    serializer_class = serializers.SuppressionSerializer
    lookup_field = "id"
    filter_serializer = SuppressionFilters
