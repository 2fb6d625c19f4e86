"""Sources: services whose signed webhooks become events."""

from collections.abc import Mapping
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html

from channels_app.providers.webhook import Webhook
from channels_app.setup_panels import setup_panel
from notifications.intake.sources import SourceSerializer
from notifications.models import Rule, Source
from notifications.models.sources import SourceKind
from tenants.admin.controls import Control
from tenants.admin.display import Panel, link, url_of
from tenants.admin.editable import EditableAdmin
from tenants.models import Tenant

SETUP_STEPS: dict[str, tuple[str, ...]] = {
    SourceKind.GITHUB: (
        "In the repository or organisation on GitHub, open Settings → Webhooks → Add webhook.",
        "Paste the URL below as the Payload URL, and this source's secret as the Secret. Either"
        " content type works.",
        "Choose the events, and add the webhook. GitHub makes its first call, a ping, at once.",
    ),
    SourceKind.STRIPE: (
        "In Stripe's Workbench, open Webhooks and create a destination.",
        "Choose the events, and paste the URL below as the Endpoint URL.",
        "Copy the destination's signing secret, which starts with whsec_, into Secret on this page,"
        " and save.",
        "Cause one of those events, for example in a sandbox. Stripe makes no call until then.",
    ),
    SourceKind.STANDARD: (
        "In the service's webhook settings, add an endpoint with the URL below.",
        "Use one secret on both sides. If the service shows its own, which starts with whsec_, copy"
        " it into Secret on this page, and save.",
        "Have the service send a test webhook.",
    ),
}
NEW_SECRET_HELP = (
    "The signing secret, if you have one. Leave it blank to generate one for GitHub, or if the"
    " service shows its own only once it has the URL, as Stripe does."
)


@admin.register(Source)
class SourceAdmin(EditableAdmin):
    serializer = SourceSerializer
    deferred_fields = ("secret", "previous_secret")
    list_display = ("key", "owner", "kind", "created")
    list_filter = ("kind",)
    search_fields = ("key",)
    detail_fields = ("previous_secret_until", "updated_at")
    remove_warning = "Its webhooks are refused from now on."
    help_texts = {
        "key": "Your name for it, such as github. It is the source of its events.",
        "secret": "The signing secret, exactly as the service shows it.",
    }

    def adjust_controls(
        self, controls: dict[str, Control], values: dict[str, Any], obj: Any
    ) -> None:
        if obj is None:
            del controls["overlap"]
            controls["secret"].required, controls["secret"].help = False, NEW_SECRET_HELP

    def write(self, request: HttpRequest, tenant: Tenant | None, obj: Any, data: Any) -> Any:
        # Generated, because a placeholder could be guessed, and works for a day after a change.
        generated = {} if obj or "secret" in data else Webhook.new_secrets()
        saved = super().write(request, tenant, obj, data | generated)
        saved.context["generated"] = generated
        return saved

    def new_secrets(self, saved: Any) -> Mapping[str, str]:
        # Stripe accepts no secret but its own.
        return {} if saved.instance.kind == SourceKind.STRIPE else saved.context["generated"]

    def lead_panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        rules = link(url_of(Rule, page="add", tenant=obj.tenant.slug, source=obj.key), "a rule")
        steps = [*SETUP_STEPS[obj.kind], format_html("Add {} with the source {}.", rules, obj.key)]
        url = SourceSerializer().get_ingest_url(obj)
        return [setup_panel(f"Set up {obj.get_kind_display()}", obj, steps, url)]
