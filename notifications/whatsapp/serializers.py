"""The WhatsApp template's schema, with what only this app knows: which rules use one."""

from typing import Any

from channels_app.models import WhatsAppTemplate
from channels_app.whatsapp.serializers import WhatsAppTemplateSchema
from notifications.models import Rule
from tenants.api.problems import Problem
from tenants.api.serializers import Shared


class WhatsAppTemplateSerializer(WhatsAppTemplateSchema):
    def remove(self, instance: WhatsAppTemplate) -> None:
        tenants: Any = [instance.tenant_id] if instance.tenant_id else instance.granted_to.all()
        users = [
            f"rule {rule.key}"
            for rule in Rule.objects.filter(active=True, tenant__in=tenants)
            if any(step.get("whatsapp_template") == instance.key for step in rule.steps)
        ]
        if users:
            raise Problem(409, "in_use", f"This template is used by {', '.join(users[:10])}.")
        instance.delete()


class SharedWhatsAppTemplateSerializer(Shared, WhatsAppTemplateSerializer):
    class Meta(WhatsAppTemplateSerializer.Meta):
        fields = (*WhatsAppTemplateSerializer.Meta.fields, "granted_to")
