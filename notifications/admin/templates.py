"""Templates with their versions, and WhatsApp templates with their approvals."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppTemplate
from channels_app.setup_panels import whatsapp_template_panels
from notifications.admin import template_preview, template_sample
from notifications.content import serializers
from notifications.content.catalogue import LARGE_FIELDS, VersionContent
from notifications.content.serializers import VERSIONED_FIELDS
from notifications.delivery.whatsapp import serializers as whatsapp
from notifications.models import Template, TemplateVersion
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Control
from tenants.admin.display import Panel, badge, format_value, link, table, url_of
from tenants.admin.editable import EditableAdmin
from tenants.admin.field_controls import label_of
from tenants.admin.operations import Operation
from tenants.api.problems import Problem
from tenants.models import Tenant

MAX_PANEL_VERSIONS = 10


@admin.register(Template)
class TemplateAdmin(EditableAdmin):
    serializer = serializers.TemplateSerializer
    shared_serializer = serializers.SharedTemplateSerializer
    deferred_fields = LARGE_FIELDS
    list_display = ("key", "owner", "default_locale", "layout", "version", "created")
    search_fields = ("key",)
    detail_fields = ("version", "updated_at")
    preview_template = "admin/tidings/template_preview.html"
    initial_values = {"content": {"en": {}}}
    help_texts = {
        "key": "Steps name the template by this. It cannot be changed.",
        "default_locale": "For recipients whose language has no content.",
        "content": "Liquid, with the variables that the preview lists."
        " Open a channel to give it its own content.",
        "layout": "The key of a template whose HTML wraps this one's, at {{ content }}.",
    }

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        templates = Template.available_to(tenant.pk if tenant else None)
        return {"layout": templates.values_list("key", flat=True)}

    def adjust_controls(
        self, controls: dict[str, Control], values: dict[str, Any], obj: Any
    ) -> None:
        controls["sample"] = template_sample.sample_control()

    def preview_context(self, tenant: Tenant | None) -> dict[str, Any]:
        return template_preview.form_context(tenant)

    def preview_draft(self, request: HttpRequest, tenant: Any, obj: Any, data: Any) -> list[Panel]:
        def read_draft() -> VersionContent | None:
            if not any(data.get("content", {}).values()):
                return None
            draft = {"layout": None} | {k: data[k] for k in VERSIONED_FIELDS if k in data}
            schema = self.serializer_for(tenant, obj, data=draft, partial=True)
            schema.is_valid(raise_exception=True)
            return VersionContent(**schema.versioned_values())

        return template_preview.preview_panels(tenant, read_draft, request.POST)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        recent = obj.versions.order_by("-version").values_list("pk", "version", "created_at")
        rows = [
            (link(url_of(TemplateVersion, pk), f"Version {number}"), saved)
            for pk, number, saved in recent[:MAX_PANEL_VERSIONS]
        ]
        more = link(url_of(TemplateVersion, template=obj.pk), "All versions")
        note = "Open an earlier version to roll back to it." if len(rows) > 1 else ""
        return [table("Versions", ("Version", "Saved"), rows, note=note, more=more)]


@admin.register(TemplateVersion)
class TemplateVersionAdmin(ScopedAdmin):
    deferred_fields = ("content", "template__content", "template__sample")
    list_select_related = ("template",)
    link_filters = ("template",)
    list_display = ("__str__", "owner", "default_locale", "created")
    detail_fields = ("template", "version", "layout", "default_locale", "created")
    operations = (
        Operation(
            "roll_back",
            "Roll back to this",
            when=lambda old: old.template and old.template.version != old.version,
            warning="Its content is saved as a new version. No version is lost.",
        ),
    )

    def roll_back(self, request: HttpRequest, old: TemplateVersion, data: Any) -> str:
        if old.template is None:
            raise Problem(409, "deleted", "Its template has been deleted.")
        templates: Any = self.admin_site.get_model_admin(Template)
        content = {name: getattr(old, name) for name in VERSIONED_FIELDS}
        saved = templates.write(request, old.tenant, old.template, content).instance
        return f"Version {saved.version} of {saved} has the content of version {old.version}."

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return [Panel(locale, texts=_texts(parts)) for locale, parts in obj.content.items()]


def _texts(parts: Mapping[str, Any], prefix: str = "") -> list[tuple[str, str]]:
    """Each part's source, labelled with its path, such as `push.data.order`."""
    texts = []
    for name, part in parts.items():
        if isinstance(part, dict):
            texts += _texts(part, f"{prefix}{name}.")
        else:
            texts.append((f"{prefix}{name}" if prefix else label_of(name), part))
    return texts


@admin.register(WhatsAppTemplate)
class WhatsAppTemplateAdmin(EditableAdmin):
    serializer = whatsapp.WhatsAppTemplateSerializer
    shared_serializer = whatsapp.SharedWhatsAppTemplateSerializer
    deferred_fields = ("content",)
    prefetched_fields = ("approvals",)
    list_display = ("key", "owner", "category", "default_locale", "state", "created")
    list_filter = ("category",)
    search_fields = ("key",)
    detail_fields = ("state", "updated_at")
    initial_values = {"content": {"en": {}}}
    help_texts = {
        "key": "Lower-case letters, digits and _. It cannot be changed.",
        "content": "Write variables as {{1}} or {{day}}. Changed text is reviewed again.",
        "approved": "Only for approvals that you already have. Tidings requests the others.",
    }

    def form_values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        values = super().form_values(request, schema)
        return values | {"approved": [a for a in values.get("approvals", ()) if a["by_hand"]]}

    def adjust_controls(
        self, controls: dict[str, Control], values: dict[str, Any], obj: Any
    ) -> None:
        controls["approved"].label = "Approved elsewhere"

    def suggestions(self, tenant: Tenant | None) -> Mapping[str, Any]:
        configs = ChannelConfig.objects.filter(tenant=tenant, channel=Channel.WHATSAPP)
        return {"config": configs.values_list("key", flat=True)}

    def state(self, template: WhatsAppTemplate) -> str:
        statuses = sorted({approval.status for approval in template.approvals.all()})
        return format_value([badge(status) for status in statuses or ["not submitted"]])

    def lead_panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return whatsapp_template_panels(obj)

    def panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        rows = []
        for a in obj.approvals.select_related("config__tenant"):
            owner, status = self.owner(a.config), badge(a.status)
            rows.append(
                (a.config.key, owner, a.language, a.category, status, a.reason, a.updated_at)
            )
        head = ("Config", "Of tenant", "Language", "Category", "Status", "Reason", "Since")
        note = "To import what an account already has, open its channel config."
        return [table("Approvals", head, rows, note=note)]
