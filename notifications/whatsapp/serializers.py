"""The WhatsApp template's schema, with what only this app knows: which rules use one."""

from channels_app.models import WhatsAppTemplate
from channels_app.whatsapp.serializers import WhatsAppTemplateSchema
from notifications.content.usage import delete_unless_used, rules_naming
from tenants.api.serializers import Shared


class WhatsAppTemplateSerializer(WhatsAppTemplateSchema):
    def remove(self, instance: WhatsAppTemplate) -> None:
        delete_unless_used(instance, rules_naming(instance, "whatsapp_template"))


class SharedWhatsAppTemplateSerializer(Shared, WhatsAppTemplateSerializer):
    class Meta(WhatsAppTemplateSerializer.Meta):
        fields = (*WhatsAppTemplateSerializer.Meta.fields, "granted_to")
