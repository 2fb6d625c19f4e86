"""WhatsApp templates: create, change, and import from a provider."""

from typing import Any

from django.db.models import Prefetch
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.errors import SendError
from channels_app.models import WhatsAppApproval, WhatsAppTemplate
from channels_app.whatsapp.serializers import WhatsAppSyncSerializer
from channels_app.whatsapp.template_import import import_templates
from notifications.delivery.whatsapp import serializers
from tenants.api.problems import Problem
from tenants.api.views import ConfigurationView


class WhatsAppTemplatesView(ConfigurationView):
    """WhatsApp templates, with the state of their approval at each provider."""

    queryset = WhatsAppTemplate.objects.prefetch_related(
        Prefetch("approvals", WhatsAppApproval.objects.select_related("config__tenant"))
    )
    serializer_class = serializers.WhatsAppTemplateSerializer

    @action(["POST"], detail=False, serializer_class=WhatsAppSyncSerializer)
    def sync(self, request: Request, **_: Any) -> Response:
        """Import the templates that a config's account already has."""
        config = self.validate_body(WhatsAppSyncSerializer)["config"]
        try:
            return Response(import_templates(config, self.author))
        except SendError as error:
            raise Problem(424, error.code, str(error)) from None


class SharedWhatsAppTemplatesView(WhatsAppTemplatesView):
    serializer_class = serializers.SharedWhatsAppTemplateSerializer
