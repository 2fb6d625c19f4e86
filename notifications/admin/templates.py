"""Templates with their versions, and WhatsApp templates with their approvals."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppTemplate
from notifications.admin import template_trial
from notifications.content.catalogue import Version
from notifications.content.serializers import (
    VERSIONED,
    SharedTemplateSerializer,
    TemplateSerializer,
)
from notifications.models import Template, TemplateVersion
from notifications.whatsapp import serializers as whatsapp
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Control
from tenants.admin.derive import label_of
from tenants.admin.display import Panel, badge, link, shown, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.problems import Problem
from tenants.models import Tenant

RECENT_VERSIONS = 10


@admin.register(Template)
class TemplateAdmin(EditableAdmin):
    serializer = TemplateSerializer
    shared_serializer = SharedTemplateSerializer
    heavy = ("content",)
    list_display = ("key", "owner", "default_locale", "layout", "version", "created")
    search_fields = ("key",)
    details = ("version", "updated_at")
    trial_template = "admin/console/template_trial.html"
    starts_with = {"content": {"en": {}}}
    hints = {
        "key": "Steps name the template by this. It cannot be changed.",
        "default_locale": "For recipients whose language has no content.",
        "content": "Liquid, which sees data, event, recipient, tenant and unsubscribe_url."
        " Open a channel to word it differently there.",
        "layout": "The key of a template whose HTML wraps this one's, at {{ content }}.",
    }

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        return {
            "layout": Template.serving(tenant.pk if tenant else None).values_list("key", flat=True)
        }

    def trial_context(self, tenant: Tenant | None) -> dict[str, Any]:
        send_to = template_trial.recipient_box() if tenant else None
        return {"sample": template_trial.sample_box(), "send_to": send_to}

    def try_out(self, request: HttpRequest, tenant: Any, obj: Any, data: Any) -> list[Panel]:
        if "content" not in data:
            return [Panel("", "Write a subject, text or HTML, and it shows here.")]
        schema = self.schema(tenant, obj, data=template_trial.draft_of(data), partial=True)
        schema.is_valid(raise_exception=True)
        return template_trial.try_out(tenant, Version(**schema.wording()), request.POST)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        recent = obj.versions.order_by("-version").values_list("pk", "version", "created_at")
        rows = [
            (link(url_of(TemplateVersion, pk), f"Version {number}"), saved)
            for pk, number, saved in recent[:RECENT_VERSIONS]
        ]
        more = link(url_of(TemplateVersion, template=obj.pk), "All versions")
        note = "Open an earlier version to roll back to it." if len(rows) > 1 else ""
        return [table("Versions", ("Version", "Saved"), rows, note=note, more=more)]


@admin.register(TemplateVersion)
class TemplateVersionAdmin(ScopedAdmin):
    heavy = ("content", "template__content")
    list_select_related = ("template",)
    linked_by = ("template",)
    list_display = ("__str__", "owner", "default_locale", "created")
    details = ("template", "version", "layout", "default_locale", "created")
    operations = (
        Operation(
            "roll_back",
            "Roll back to this",
            when=lambda old: old.template and old.template.version != old.version,
            warning="Its wording is saved as a new version. No version is lost.",
        ),
    )

    def roll_back(self, request: HttpRequest, old: TemplateVersion, data: Any) -> str:
        if old.template is None:
            raise Problem(409, "deleted", "Its template has been deleted.")
        templates: Any = self.admin_site.get_model_admin(Template)
        wording = {name: getattr(old, name) for name in VERSIONED}
        saved = templates.write(request, old.tenant, old.template, wording).instance
        return f"Version {saved.version} of {saved} has the wording of version {old.version}."

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return [
            Panel(locale, texts=[(label_of(part), text) for part, text in content.items()])
            for locale, content in obj.content.items()
        ]


@admin.register(WhatsAppTemplate)
class WhatsAppTemplateAdmin(EditableAdmin):
    serializer = whatsapp.WhatsAppTemplateSerializer
    shared_serializer = whatsapp.SharedWhatsAppTemplateSerializer
    heavy = ("content",)
    related = ("approvals",)
    list_display = ("key", "owner", "category", "default_locale", "state", "created")
    list_filter = ("category",)
    search_fields = ("key",)
    details = ("state", "updated_at")
    starts_with = {"content": {"en": {}}}
    hints = {
        "key": "Lower-case letters, digits and _. It cannot be changed.",
        "content": "Write variables as {{1}} or {{day}}. Changed words are reviewed again.",
        "approved": "Only for approvals got elsewhere; the rest are sought for you.",
    }

    def values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        values = super().values(request, schema)
        return values | {"approved": [a for a in values.get("approvals", ()) if a["by_hand"]]}

    def refine(self, controls: dict[str, Control], values: dict[str, Any], obj: Any) -> None:
        controls["approved"].label = "Approved elsewhere"

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        configs = ChannelConfig.objects.filter(tenant=tenant, channel=Channel.WHATSAPP)
        return {"config": configs.values_list("key", flat=True)}

    def state(self, template: WhatsAppTemplate) -> str:
        statuses = sorted({approval.status for approval in template.approvals.all()})
        return shown([badge(status) for status in statuses or ["not submitted"]])

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        rows = [
            (
                a.config.key,
                self.owner(a.config),
                a.language,
                badge(a.status),
                a.reason,
                a.updated_at,
            )
            for a in obj.approvals.select_related("config__tenant")
        ]
        head = ("Config", "Of tenant", "Language", "Status", "Reason", "Since")
        note = "To import what an account already has, open its channel config."
        return [table("Approvals", head, rows, note=note)]
