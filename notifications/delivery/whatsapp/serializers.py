"""Serializers for WhatsApp templates. They do not delete a template that is in use."""

from channels_app.models import WhatsAppTemplate
from channels_app.whatsapp.serializers import BaseTemplateSerializer
from notifications.content.usage import delete_unless_used, whatsapp_template_users
from tenants.api.serializers import SharedSerializerMixin


class WhatsAppTemplateSerializer(BaseTemplateSerializer):
    def remove(self, instance: WhatsAppTemplate) -> None:
        delete_unless_used(instance, whatsapp_template_users(instance))


class SharedWhatsAppTemplateSerializer(SharedSerializerMixin, WhatsAppTemplateSerializer):
    class Meta(WhatsAppTemplateSerializer.Meta):
        fields = (*WhatsAppTemplateSerializer.Meta.fields, "granted_to")
